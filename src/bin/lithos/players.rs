//! Reads the Go players that `match`, `gtp` and `simplify` are given.

use std::path::Path;

use argus_lithos::lithos::arena::{Evolved, Style};
use argus_lithos::lithos::folder::RunFolder;
use argus_lithos::lithos::notation::{FileError, MAX_FILE_BYTES, is_population, read_genome};
use argus_lithos::lithos::tasks::go::Side;
use argus_lithos::lithos::{Genome, Limits};
use clap::Parser;
use files::read_text;

use crate::failure::Failure;

/// Starts a comment in which a genome file gives its own flags.
const HEADER: &str = "[lithos:";

/// How a genome plays. A run folder or a file's header knows its task; the other flags override.
#[derive(Clone, Copy, Default, Parser)]
#[command(about = None, long_about = None, next_help_heading = "Genomes", disable_help_flag = true)]
pub struct GenomeFlags {
    /// What a genome file was evolved for, if it has no header that says [default: go]
    #[arg(long, value_enum, value_name = "NAME")]
    pub task: Option<Style>,
    /// The side of the board, from 5 to 19 [default: the genome's own, else 19 for go and 9 otherwise]
    #[arg(long, value_name = "N", value_parser = parse_side)]
    pub board: Option<Side>,
    /// Words of memory [default: the genome's own, else its task's]
    #[arg(long, value_name = "M")]
    pub max_memory: Option<u32>,
    /// Instructions before a run times out [default: the genome's own, else its task's]
    #[arg(long, value_name = "T")]
    pub max_time: Option<u32>,
}

fn parse_side(text: &str) -> Result<Side, String> {
    let (least, most) = Side::ALLOWED.into_inner();
    let side = text.parse().ok().and_then(Side::new);
    side.ok_or_else(|| format!("it must be a whole number from {least} to {most}"))
}

impl GenomeFlags {
    /// Reads a genome file, or the champion of a run folder.
    pub fn read(self, path: &Path) -> Result<Evolved, Failure> {
        let mut player = if path.is_dir() { champion(path)? } else { self.read_file(path)? };
        player.side = self.board.unwrap_or(player.side);
        player.limits = self.limits(player.limits)?;
        Ok(player)
    }

    fn limits(self, own: Limits) -> Result<Limits, Failure> {
        let memory = self.max_memory.map_or(own.memory() as u64, u64::from);
        Ok(Limits::new(memory, self.max_time.unwrap_or(own.time()).into())?)
    }

    fn read_file(self, path: &Path) -> Result<Evolved, Failure> {
        let (genome, header) = match is_population(path) {
            true => (read_genome(path)?, Self::default()),
            false => read_with_header(path)?,
        };
        let style = header.task.or(self.task).unwrap_or(Style::Classic);
        let side = header.board.unwrap_or(style.default_side());
        let defaults = style.task(side).defaults();
        let limits = header.limits(defaults.check()?)?;
        Ok(Evolved { genome, style, limits, side, max_moves: defaults.max_moves })
    }
}

fn read_with_header(path: &Path) -> Result<(Genome, GenomeFlags), Failure> {
    let text = read_text(path, MAX_FILE_BYTES)?;
    let genome = text.parse().map_err(|error| FileError::Syntax { path: path.into(), error })?;
    let comment = text.split_once(HEADER).and_then(|(_, rest)| rest.split_once(']'));
    let flags = comment.map(|(flags, _)| flags).filter(|flags| flags.trim_start().starts_with('-'));
    let words = flags.unwrap_or_default().split_whitespace();
    let header =
        GenomeFlags::try_parse_from(["lithos"].into_iter().chain(words)).map_err(|error| {
            let message = error.to_string();
            let reason = message.lines().next().unwrap_or_default().trim_start_matches("error: ");
            format!("{}: in the comment `{HEADER} ...]`: {reason}", path.display())
        })?;
    Ok((genome, header))
}

/// The comment with which a genome file plays as `player` does, with no flags.
pub fn header(Evolved { style, side, limits, .. }: &Evolved) -> String {
    let (task, board, memory, time) = (style.name(), side.get(), limits.memory(), limits.time());
    format!("{HEADER} --task {task} --board {board} --max-memory {memory} --max-time {time}]")
}

fn champion(path: &Path) -> Result<Evolved, Failure> {
    let data = RunFolder::new(path).data()?;
    let (task, path) = (&data.settings.task, path.display());
    let latest = data.state.latest.ok_or_else(|| format!("{path} has no champion yet"))?;
    Ok(Evolved::champion(task, &latest)
        .ok_or_else(|| format!("{path} is a run of {task}, not of Go"))?)
}

/// Makes sure that the player's memory can hold its input on this board.
pub fn check_fit(player: &Evolved, side: Side, name: &str) -> Result<(), Failure> {
    let (memory, needed, side) =
        (player.limits.memory(), player.style.input_words(side), side.get());
    if memory < needed {
        let need = format!("needs {needed} words on a {side}x{side} board");
        return Err(format!("{name} has a Max Memory of {memory}, but {need}").into());
    }
    Ok(())
}
