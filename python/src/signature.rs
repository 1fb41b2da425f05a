//! The task of an ask-and-tell search. It knows what genomes take and give, but not how good they are.

use std::fmt;
use std::sync::Arc;

use argus_lithos::lithos::breed::Vocabulary;
use argus_lithos::lithos::formula::EpsilonLexicase;
use argus_lithos::lithos::params::Params;
use argus_lithos::lithos::plugin::{Flag, Flags, Request, Setup};
use argus_lithos::lithos::search::Plan;
use argus_lithos::lithos::select::{Results, Selector, Tournament};
use argus_lithos::lithos::source::{Function, Language, Meaning, Parameter, Source, Sum};
use argus_lithos::lithos::{Champion, Format, Genome, Limits, Task, TaskError, Trial, VARIABLES};
use serde::{Deserialize, Serialize};

/// The settings come from Python and not from a command line, so they travel whole, as JSON.
const SIGNATURE: Flag = Flag::new("signature", "JSON", "What genomes take and give");

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Signature {
    /// Their names.
    pub inputs: Vec<String>,
    pub outputs: usize,
    /// Whether words are floats, and not whole numbers.
    pub floats: bool,
}

impl Signature {
    /// Asks for the task with this signature.
    pub fn request(&self) -> Request {
        let mut request = Request { task: Some(Self::NAME.into()), ..Request::default() };
        request.flags.add(SIGNATURE, serde_json::to_string(self).expect("it is plain data"));
        request
    }

    pub fn print(
        &self,
        genome: &Genome,
        limits: Limits,
        language: Language,
    ) -> Result<String, TaskError> {
        let parameter = match self.floats {
            true => Parameter::Number { fill: 0.0, offset: 0.0, unit: 1.0 },
            false => Parameter::Whole { fill: 0 },
        };
        let only = |output| Sum {
            offset: 0.0,
            weights: (0..self.outputs).map(|it| (it == output).into()).collect(),
        };
        let outputs: Vec<_> =
            (0..self.outputs).map(|output| (format!("y{output}"), only(output))).collect();
        let meaning = |sum| if self.floats { Meaning::Sum(sum) } else { Meaning::Word };
        let function = Function {
            genome,
            limits,
            parameters: self.inputs.iter().map(|name| (name.as_str(), parameter)).collect(),
            inputs: (0..self.inputs.len())
                .map(|parameter| Source { parameter, category: None })
                .collect(),
            answers: outputs.iter().map(|(name, sum)| (name.as_str(), meaning(sum))).collect(),
            missing: &[],
        };
        function
            .print(language)
            .map_err(|reason| TaskError(format!("this genome has no source code, as {reason}")))
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (inputs, kind) = (self.inputs.join(", "), if self.floats { "float" } else { "int" });
        write!(formatter, "the search from ({inputs}) to {} of dtype {kind}", self.outputs)
    }
}

impl Setup for Signature {
    const NAME: &str = "ask-and-tell";
    const ABOUT: &str = "Lessen the errors that a Python program tells";
    const FLAGS: &[Flag] = &[SIGNATURE];

    fn from_flags(flags: &Flags, _: Option<&Self>) -> Result<Self, TaskError> {
        let json: String = flags.parse(SIGNATURE)?.unwrap_or_default();
        serde_json::from_str(&json).map_err(TaskError::new)
    }

    fn build(&self, params: &Params, _: u64) -> Result<Arc<dyn Task>, TaskError> {
        let (outputs, most) = (self.outputs, VARIABLES + 1);
        if self.inputs.is_empty() {
            Err(TaskError::new("a search needs at least one input"))
        } else if !(1..=most).contains(&outputs) {
            Err(TaskError(format!("outputs is {outputs}, but must be from 1 to {most}")))
        } else if !params.is_structured() && (self.floats || outputs > 1) {
            Err(TaskError::new("the classic instructions need dtype=int and one output"))
        } else {
            Ok(Arc::new(self.clone()))
        }
    }

    /// Every genome runs on all of the caller's rows under these limits, so they are modest.
    fn defaults(&self) -> Params {
        let (max_size, max_time) = (40 + 8 * self.outputs.min(VARIABLES) as u32, 1000);
        Params {
            population: 500,
            max_size,
            max_time,
            autosave_frequency: 100,
            ..Params::structured(self.inputs.len())
        }
    }
}

impl Task for Signature {
    fn format(&self) -> Format {
        Format::Cases(1)
    }

    fn input_words(&self) -> usize {
        self.inputs.len()
    }

    fn play(&self, trial: &mut Trial) -> [i64; 2] {
        trial.fail("only its Python program can score a genome");
        [0; 2]
    }

    fn vocabulary(&self) -> Vocabulary {
        let Self { outputs, floats, .. } = *self;
        Vocabulary {
            inputs: self.inputs.len(),
            more_answers: outputs - 1,
            floats,
            ..Vocabulary::default()
        }
    }

    /// Only its patience counts, as the caller chooses what genomes run on.
    fn plan(&self, attempt: u32) -> Option<Plan> {
        Some(Plan::usual(attempt, 1))
    }

    fn selector<'a>(&'a self, results: &Results<'a>) -> Option<Box<dyn Selector + 'a>> {
        match results.cases.first()?.len() {
            // Lexicase on one case would only ever choose the best.
            1 => Some(Box::new(Tournament {
                ranking: results.ranking,
                size: Params::default().tournament_size,
            })),
            _ if self.floats => Some(Box::new(EpsilonLexicase::new(results))),
            _ => None,
        }
    }

    fn languages(&self) -> &'static [&'static str] {
        &Language::NAMES
    }

    fn source(&self, champion: &Champion, language: &str) -> Result<String, TaskError> {
        let language =
            Language::named(language).ok_or_else(|| TaskError::new("there is no such language"))?;
        self.print(champion.genome(), champion.limits(), language)
    }
}
