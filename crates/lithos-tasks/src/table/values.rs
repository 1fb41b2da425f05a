//! A column's values, and their stored form.

use serde::{Deserialize, Serialize};

use super::number;

/// The value in each row of a column.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Values {
    /// NaN stands for a missing value.
    Numbers(#[serde(with = "spelt")] Vec<f64>),
    Lists(Vec<Vec<i32>>),
}

impl Values {
    pub fn len(&self) -> usize {
        self.numbers().len() + self.lists().len()
    }

    /// Empty for a column of lists.
    pub fn numbers(&self) -> &[f64] {
        if let Self::Numbers(numbers) = self { numbers } else { &[] }
    }

    /// Empty for a column of numbers.
    pub fn lists(&self) -> &[Vec<i32>] {
        if let Self::Lists(lists) = self { lists } else { &[] }
    }

    /// The values of these rows, in this order.
    pub fn pick(&self, rows: &[usize]) -> Self {
        match self {
            Self::Numbers(numbers) => rows.iter().map(|&row| numbers[row]).collect(),
            Self::Lists(lists) => Self::Lists(rows.iter().map(|&row| lists[row].clone()).collect()),
        }
    }

    /// Whether a word holds each value that is there.
    pub fn are_whole(&self) -> bool {
        self.numbers().iter().all(|&value| value.is_nan() || number::whole(value).is_some())
    }

    pub fn missing(&self) -> usize {
        self.numbers().iter().filter(|value| value.is_nan()).count()
    }
}

impl FromIterator<f64> for Values {
    fn from_iter<I: IntoIterator<Item = f64>>(numbers: I) -> Self {
        Self::Numbers(numbers.into_iter().collect())
    }
}

/// One missing value equals another.
impl PartialEq for Values {
    fn eq(&self, other: &Self) -> bool {
        let same = |(a, b): (&f64, &f64)| a == b || a.is_nan() && b.is_nan();
        self.len() == other.len()
            && self.lists() == other.lists()
            && self.numbers().iter().zip(other.numbers()).all(same)
    }
}

/// Stores numbers as one string, because JSON has no NaN and its readers may lose the last bit.
pub mod spelt {
    use std::fmt::Write;

    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(numbers: &[f64], serializer: S) -> Result<S::Ok, S::Error> {
        let mut text = String::new();
        for &number in numbers {
            _ = match super::number::whole(number) {
                Some(whole) => write!(text, "{whole} "),
                None => write!(text, "{number:?} "),
            };
        }
        serializer.serialize_str(text.trim_end())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<f64>, D::Error> {
        let text = String::deserialize(deserializer)?;
        text.split_ascii_whitespace().map(|word| word.parse().map_err(D::Error::custom)).collect()
    }
}
