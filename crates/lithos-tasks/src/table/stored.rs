//! The stored forms of a table: today's, and that of format 1.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::cases::{Cases, ModelKind, Rows};
use super::input::{Input, InputKind};
use super::target::{Range, Target};
use super::values::Values;

impl Serialize for Cases {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Cases::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Cases {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "a stored table")]
        enum Stored {
            Current(#[serde(with = "Cases")] Cases),
            Format1(Format1),
        }

        Ok(match Stored::deserialize(deserializer)? {
            Stored::Current(cases) => cases,
            Stored::Format1(cases) => cases.into(),
        })
    }
}

#[derive(Deserialize)]
struct Format1 {
    file: String,
    /// The names of the inputs, and then of the target.
    columns: Vec<String>,
    /// Row by row, in the order of `columns`.
    cells: Vec<i32>,
    held_out: usize,
}

impl From<Format1> for Cases {
    fn from(Format1 { file, mut columns, cells, held_out }: Format1) -> Self {
        let width = columns.len();
        let column =
            |first| cells.iter().skip(first).step_by(width).map(|&cell| f64::from(cell)).collect();
        let mut values: Vec<Values> = (0..width).map(column).collect();
        let answers = Vec::from_iter(values.pop());
        let is_boolean = answers.iter().flat_map(Values::numbers).all(|&it| it == 0.0 || it == 1.0);
        let range = if is_boolean { Range::NumberedClasses(vec![0, 1]) } else { Range::Numbers };
        Self {
            file,
            targets: Vec::from_iter(columns.pop().map(|name| Target { name, range })),
            inputs: columns
                .into_iter()
                .map(|name| Input { name, kind: InputKind::Number })
                .collect(),
            omitted: Vec::new(),
            rows: Rows { inputs: values, targets: answers },
            unanswered: 0,
            held_out,
            model: Some(ModelKind::Program),
            test: None,
            test_file: String::new(),
        }
    }
}
