//! What the end of a run and the report say of a champion.

use lithos_evolve::{Assessment, Champion};
use lithos_machine::Genome;

use super::Table;
use crate::table::cases::Rows;
use crate::table::measure::Measures;
use crate::table::target::Target;

impl Table {
    pub(super) fn assessment(&self, champion: &Champion) -> Assessment {
        let (model, mut assessment) =
            (self.model(champion.genome(), champion.limits()), Assessment::default());
        for (part, rows) in self.parts() {
            let measures = Measures::of(&model, rows, &self.constants);
            assessment.text += &measures.describe(&format!("{part} rows"), &self.targets);
            assessment.measures.extend(self.named(part, &measures));
            if part == "test" && measures.counts_rows {
                assessment.passes_tests = Some(measures.right == measures.rows);
            }
        }
        assessment
    }

    /// The best genome of each size, and its measures on the training and held-out rows.
    pub(super) fn sizes(&self, champion: &Champion) -> Vec<Vec<String>> {
        let parts = || self.parts().filter(|part| part.0 != "test");
        let row = |genome: &Genome| {
            let model = self.model(genome, champion.limits());
            let measures = parts().flat_map(|(part, rows)| {
                self.named(part, &Measures::of(&model, rows, &self.constants))
            });
            let size = ("size".into(), genome.len().to_string());
            [size]
                .into_iter()
                .chain(measures.map(|(name, value)| (name, format!("{value:.4}"))))
                .unzip()
        };
        let (headings, rows): (Vec<Vec<_>>, Vec<Vec<_>>) =
            champion.state.by_size.iter().map(|it| row(&it.genome)).unzip();
        headings.into_iter().take(1).chain(rows).collect()
    }

    fn parts(&self) -> impl Iterator<Item = (&'static str, &Rows)> {
        let test = self.test.iter().map(|rows| ("test", rows));
        [("training", &self.training), ("held-out", &self.held_out)]
            .into_iter()
            .chain(test)
            .filter(|it| it.1.len() > 0)
    }

    /// Each target's measure, with a name such as `test accuracy`.
    fn named(&self, part: &str, measures: &Measures) -> Vec<(String, f64)> {
        let named = |(target, &(measure, value, _)): (&Target, &(&str, f64, String))| match self
            .targets
            .len()
        {
            1 => (format!("{part} {measure}"), value),
            _ => (format!("{part} {measure} of {}", text::excerpt(&target.name)), value),
        };
        self.targets.iter().zip(&measures.targets).map(named).collect()
    }
}
