//! Reads what a report shows from run folders, and measures their champions.

use std::path::Path;

use rayon::prelude::*;

use super::series::evenly;
use crate::lithos::arena::{BuiltIn, Evolved, Match, Player, Record, Seat};
use crate::lithos::engine::{Engine, EngineKind};
use crate::lithos::folder::{Champion, FolderError, RunFolder, Settings};
use crate::lithos::tasks::TaskSettings;
use crate::lithos::tasks::go::Colour;
use crate::lithos::{Genome, Opcode, Outcome, Row};

/// Columns of the plot of opcode use.
const OPCODE_COLUMNS: usize = 80;
/// However many seeds share the effort, each has this many champions measured.
const FEWEST_CHAMPIONS: usize = 20;

/// How much to play against the fixed opponents.
#[derive(Debug, Clone, Copy)]
pub struct Effort {
    /// The most champions of one folder. More are sampled evenly.
    pub champions: usize,
    /// Games of each against each opponent.
    pub games: usize,
    pub engine: EngineKind,
}

/// A folder that the user named: one run, or a run for each of several seeds.
pub struct Study {
    pub(super) name: String,
    /// Never empty.
    pub(super) runs: Vec<Run>,
    pub(super) effort: Effort,
}

pub(super) struct Run {
    pub settings: Settings,
    pub latest: Option<Outcome>,
    pub log: Vec<Row>,
    /// Generations, each with every opcode's share of the population's instructions.
    pub opcode_shares: Vec<(u64, [f64; Opcode::ALL.len()])>,
    /// For a Go task: the latest champion, and the stored ones that are yet to be measured.
    pub player: Option<Evolved>,
    unmeasured: Vec<(u64, Genome)>,
    /// Generations, each with its champion's wins against each of [`BuiltIn::ALL`].
    pub strength: Vec<(u64, [u64; 2])>,
}

impl Study {
    pub fn read(path: &Path, effort: Effort) -> Result<Self, FolderError> {
        let folder = RunFolder::new(path);
        let seeds = if folder.holds_run() { Vec::new() } else { folder.seed_runs()? };
        let mut folders: Vec<_> = seeds.into_iter().map(|(_, folder)| folder).collect();
        if folders.is_empty() {
            folders.push(folder);
        }
        let share = (effort.champions / folders.len()).max(FEWEST_CHAMPIONS);
        let each = Effort { champions: share.min(effort.champions), ..effort };
        let runs =
            folders.iter().map(|folder| Run::read(folder, each)).collect::<Result<_, _>>()?;
        // A name like `.` says nothing to the page's reader.
        let named = path
            .file_name()
            .map(|_| path.into())
            .or_else(|| path.canonicalize().ok()?.file_name().map(std::path::PathBuf::from));
        Ok(Self { name: named.as_deref().unwrap_or(path).display().to_string(), runs, effort })
    }

    pub fn champions_to_measure(&self) -> usize {
        self.runs.iter().map(|run| run.unmeasured.len()).sum()
    }

    /// Plays the champions of Go runs against the fixed opponents, and calls `tick` after each.
    pub fn measure(&mut self, tick: &(dyn Fn() + Sync)) {
        for run in &mut self.runs {
            if let Some(player) = &run.player {
                run.strength =
                    measure(player, &std::mem::take(&mut run.unmeasured), self.effort, tick);
            }
        }
    }

    /// The run whose champion is shown: the strongest, the best scoring, and then the shortest.
    pub(super) fn best(&self) -> &Run {
        let merit = |run: &&Run| {
            let wins = run.strength.last().map(|(_, wins)| wins.iter().sum::<u64>());
            let row = run.latest.as_ref().map(|latest| latest.row);
            (run.is_solved(), wins, row.map(|row| (row.score, std::cmp::Reverse(row.complexity))))
        };
        self.runs.iter().rev().max_by_key(merit).unwrap_or(&self.runs[0])
    }
}

impl Run {
    fn read(folder: &RunFolder, effort: Effort) -> Result<Self, FolderError> {
        let data = folder.data()?;
        let (settings, latest) = (data.settings, data.state.latest);
        // A run in progress has logged more than it has saved. The page shows one moment: the save.
        let is_saved = |generation| generation < data.state.generation;
        let mut log = folder.log()?;
        log.retain(|row| is_saved(row.generation));
        let stored = log.len();
        if let Some(latest) = &latest
            && log.last().is_none_or(|last| last.generation < latest.row.generation)
        {
            log.push(latest.row);
        }

        let mut for_opcodes = evenly(stored, OPCODE_COLUMNS).peekable();
        let mut for_games = evenly(log.len(), effort.champions).peekable();
        let (mut opcode_shares, mut champions) = (Vec::new(), Vec::new());
        for (index, champion) in folder.champions()?.take(stored).enumerate() {
            let Champion { generation, genome, opcode_counts } = champion?;
            if for_opcodes.next_if_eq(&index).is_some() {
                let total = opcode_counts.map(f64::from).iter().sum::<f64>().max(1.0);
                opcode_shares
                    .push((generation, opcode_counts.map(|count| f64::from(count) / total)));
            }
            if for_games.next_if_eq(&index).is_some() && is_saved(generation + 1) {
                champions.push((generation, genome));
            }
        }
        let player = latest.as_ref().and_then(|latest| Evolved::champion(&settings.task, latest));
        champions.extend(latest.iter().map(|at| (at.row.generation, at.champion.clone())));
        let unmeasured = if player.is_some() { champions } else { Vec::new() };
        Ok(Self { settings, latest, log, opcode_shares, player, unmeasured, strength: Vec::new() })
    }

    pub fn can_be_solved(&self) -> bool {
        let task = &self.settings.task;
        self.is_solved() || task.board().is_none() && !matches!(task, TaskSettings::Custom { .. })
    }

    pub fn is_solved(&self) -> bool {
        self.latest.as_ref().is_some_and(|latest| latest.solved)
    }
}

/// Each champion's wins against each built-in player, under the conditions of `latest`.
fn measure(
    latest: &Evolved,
    champions: &[(u64, Genome)],
    effort: Effort,
    tick: &(dyn Fn() + Sync),
) -> Vec<(u64, [u64; 2])> {
    let reigns: Vec<_> = champions.chunk_by(|one, next| one.1 == next.1).collect();
    let mut engine = Engine::new(effort.engine, latest.limits);
    engine.load(&reigns.iter().map(|reign| reign[0].1.clone()).collect::<Vec<_>>());
    let measure_reign = |(index, reign): (usize, &[(u64, Genome)])| {
        let wins = BuiltIn::ALL.map(|opponent| {
            let games = yardstick_games(latest, &engine, index, opponent, effort.games);
            games.filter(|(record, colour)| record.winner() == Some(*colour)).count() as u64
        });
        reign
            .iter()
            .inspect(|_| tick())
            .map(|&(generation, _)| (generation, wins))
            .collect::<Vec<_>>()
    };
    reigns.into_par_iter().enumerate().with_max_len(1).flat_map_iter(measure_reign).collect()
}

/// The games of the loaded genome at `index` against `opponent`, each with the genome's colour.
/// The seed is fixed, so that all champions have the same luck.
pub(super) fn yardstick_games<'e>(
    &Evolved { style, side, max_moves, .. }: &Evolved,
    engine: &'e Engine,
    index: usize,
    opponent: BuiltIn,
    games: usize,
) -> impl Iterator<Item = (Record, Colour)> + use<'e> {
    let contest = Match { side, max_moves, seed: 0 };
    let mut seats =
        [Player::genome(style, engine, index), Player::built_in(opponent)].map(Seat::Own);
    (0..games).map(move |number| (contest.game(&mut seats, number), Match::colours(number)[0]))
}
