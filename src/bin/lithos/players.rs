//! Reads the Go players that `match` and `gtp` are given.

use std::path::Path;

use argus_lithos::lithos::tasks::registry;
use lithos_cli::subject::Subject;
use lithos_evolve::params::Overrides;
use lithos_evolve::plugin::{Request, Setup};
use lithos_tasks::go::arena::Rules;
use lithos_tasks::go::{BOARD, ClassicSetup, PolicySetup, Side};

use crate::failure::Failure;

/// How a genome plays. A run folder or a file's header knows its task; the other flags override.
#[derive(Clone, clap::Args)]
#[command(about = None, long_about = None, next_help_heading = "Genomes")]
pub struct GenomeFlags {
    /// What a genome file was evolved for, if it has no header that says [default: go]
    #[arg(long, value_name = "NAME", value_parser = [ClassicSetup::NAME, PolicySetup::NAME])]
    task: Option<String>,
    /// The side of the board, from 5 to 19 [default: the genome's own, else 19 for go and 9 otherwise]
    #[arg(long, value_name = "N")]
    pub board: Option<Side>,
    /// Words of memory [default: the genome's own, else its task's]
    #[arg(long, value_name = "M")]
    max_memory: Option<u32>,
    /// Instructions before a run times out [default: the genome's own, else its task's]
    #[arg(long, value_name = "T")]
    max_time: Option<u32>,
}

/// A genome with all that it needs to play as it did when it evolved.
pub struct Evolved {
    pub subject: Subject,
    pub rules: Rules,
}

impl GenomeFlags {
    /// Reads a genome file, or the champion of a run folder.
    pub fn read(&self, path: &Path) -> Result<Evolved, Failure> {
        let Self { max_memory, max_time, .. } = *self;
        let params = Overrides { max_memory, max_time, ..Overrides::default() };
        let mut request = Request { task: self.task.clone(), params, ..Request::default() };
        self.board.inspect(|side| request.flags.add(BOARD, side.get().to_string()));
        let subject = Subject::read(path, request, &registry())?;
        let not_go = || format!("{} is from {}, not from Go", path.display(), subject.setup);
        Ok(Evolved {
            rules: Rules::of(&subject.setup, &subject.params).ok_or_else(not_go)?,
            subject,
        })
    }
}

impl Evolved {
    /// Makes sure that the player's memory can hold its input on this board.
    pub fn check_fit(&self, side: Side, name: &str) -> Result<(), Failure> {
        let (memory, needed) =
            (self.subject.params.limits().memory(), self.rules.style.input_words(side));
        if memory < needed {
            let need = format!("needs {needed} words on a {side} board");
            return Err(format!("{name} has a Max Memory of {memory}, but {need}").into());
        }
        Ok(())
    }
}
