//! Reads what a report shows from run folders, and measures their champions.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lithos_evolve::folder::{Data, LoggedChampion, RunFolder};
use lithos_evolve::params::Params;
use lithos_evolve::plugin::{AnySetup, Registry};
use lithos_evolve::{Assessment, Champion, Row, Task};
use lithos_machine::Genome;
use lithos_machine::engine::{Engine, EngineKind};
use rayon::prelude::*;

use super::series::evenly;
use crate::failure::Failure;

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
    pub name: String,
    /// Never empty.
    pub runs: Vec<Run>,
    pub effort: Effort,
}

pub struct Run {
    /// With no population, which the page does not show.
    pub data: Data,
    /// The task, in words.
    pub title: String,
    pub params: Params,
    /// The files that its task was read from.
    pub input_files: Vec<String>,
    /// Absent if only another program knows it.
    pub task: Option<Arc<dyn Task>>,
    pub assessment: Assessment,
    pub log: Vec<Row>,
    /// Generations, each with every opcode's share of the population's instructions.
    pub opcode_shares: Vec<(u64, Vec<f64>)>,
    /// The champions that are yet to meet the task's fixed opponents.
    unmeasured: Vec<(u64, Genome)>,
    /// Generations, each with its champion's wins against each of those opponents.
    strength: Vec<(u64, Vec<u64>)>,
}

impl Study {
    pub fn read(path: &Path, effort: Effort, registry: &Registry) -> Result<Self, Failure> {
        let folder = RunFolder::new(path);
        let seeds = if folder.holds_run() { Vec::new() } else { folder.seed_runs()? };
        let mut folders: Vec<_> = seeds.into_iter().map(|(_, folder)| folder).collect();
        if folders.is_empty() {
            folders.push(folder);
        }
        let share = (effort.champions / folders.len()).max(FEWEST_CHAMPIONS);
        let each = Effort { champions: share.min(effort.champions), ..effort };
        let runs = folders.iter().map(|folder| Run::read(folder, each, registry));
        let runs: Vec<_> = runs.collect::<Result<_, _>>()?;
        if let Some(other) = runs.iter().find(|run| run.title != runs[0].title) {
            let (path, one, other) = (path.display(), &runs[0].title, &other.title);
            return Err(format!(
                "{path} mixes {one} with {other}, whose figures cannot be pooled; name the seeds' own folders"
            )
            .into());
        }
        // A name like `.` says nothing to the page's reader.
        let named = (path.file_name().map(|_| path.into()))
            .or_else(|| path.canonicalize().ok()?.file_name().map(PathBuf::from));
        Ok(Self { name: named.as_deref().unwrap_or(path).display().to_string(), runs, effort })
    }

    pub fn champions_to_measure(&self) -> usize {
        self.runs.iter().map(|run| run.unmeasured.len()).sum()
    }

    /// Plays the champions against the task's fixed opponents, and calls `tick` after each.
    pub fn measure(&mut self, tick: &(dyn Fn() + Sync)) {
        self.runs.iter_mut().for_each(|run| run.measure(self.effort, tick));
    }

    /// The run whose champion is shown: the strongest, the best scoring, and then the shortest.
    pub fn best(&self) -> &Run {
        let merit = |run: &&Run| {
            let wins = run.strength.last().map(|(_, wins)| wins.iter().sum::<u64>());
            (run.is_solved(), wins, run.row().map(|row| (row.score, Reverse(row.complexity))))
        };
        self.runs.iter().rev().max_by_key(merit).unwrap_or(&self.runs[0])
    }
}

impl Run {
    fn read(folder: &RunFolder, effort: Effort, registry: &Registry) -> Result<Self, Failure> {
        let mut data = folder.data()?;
        data.state.population = Vec::new();
        let (settings, state) = (&data.settings, &data.state);
        let setup = registry.load(&settings.task).ok();
        let played_with = state.champion().map_or(settings.params, |best| best.params);
        let task = setup.as_ref().map(|it| it.build(&played_with, settings.seed)).transpose()?;
        let assessment = task.as_ref().zip(Champion::of(state, effort.engine));
        let assessment = assessment.map(|(task, champion)| task.assess(&champion));

        // A run in progress has logged more than it has saved. The page shows one moment: the save.
        let mut log = folder.log()?;
        log.retain(|row| row.generation < state.generation);
        let spread = |log: &[Row], most| -> BTreeSet<u64> {
            evenly(log.len(), most).map(|index| log[index].generation).collect()
        };
        let for_opcodes = spread(&log, OPCODE_COLUMNS);
        if let Some(latest) = &state.latest
            && log.last().is_none_or(|last| last.generation < latest.row.generation)
        {
            log.push(latest.row);
        }
        let has_opponents = task.as_ref().is_some_and(|task| !task.opponents().is_empty());
        let for_games = spread(&log, if has_opponents { effort.champions } else { 0 });

        // The two files may start at different generations, if one of them was set aside.
        let (mut opcode_shares, mut unmeasured) = (Vec::new(), Vec::new());
        for champion in folder.champions()? {
            let LoggedChampion { generation, genome, opcode_counts, .. } = champion?;
            if generation >= state.generation {
                break;
            }
            if for_opcodes.contains(&generation) {
                let total =
                    opcode_counts.iter().map(|&count| f64::from(count)).sum::<f64>().max(1.0);
                let shares = opcode_counts.iter().map(|&count| f64::from(count) / total);
                opcode_shares.push((generation, shares.collect()));
            }
            if for_games.contains(&generation) && generation + 1 < state.generation {
                unmeasured.push((generation, genome));
            }
        }
        let last = state.latest.iter().filter(|_| has_opponents);
        unmeasured.extend(last.map(|last| (last.row.generation, last.champion.clone())));

        let unknown = || format!("the {} task", settings.task.name());
        let own_params = setup.as_ref().and_then(|setup| setup.check(*settings.params).ok());
        Ok(Self {
            input_files: setup.iter().flat_map(AnySetup::input_files).map(String::from).collect(),
            title: setup.map_or_else(unknown, |setup| setup.to_string()),
            params: *own_params.unwrap_or(settings.params),
            assessment: assessment.unwrap_or_default(),
            strength: Vec::new(),
            data,
            task,
            log,
            opcode_shares,
            unmeasured,
        })
    }

    /// All the champions play under the latest limits.
    fn measure(&mut self, effort: Effort, tick: &(dyn Fn() + Sync)) {
        let (Some(task), Some(latest)) = (&self.task, &self.data.state.latest) else { return };
        let champions = std::mem::take(&mut self.unmeasured);
        let reigns: Vec<_> = champions.chunk_by(|one, next| one.1 == next.1).collect();
        let mut engine = Engine::new(effort.engine, latest.params.limits());
        engine.load(&reigns.iter().map(|reign| reign[0].1.clone()).collect::<Vec<_>>());
        let measure_reign = |(index, reign): (usize, &[(u64, Genome)])| {
            let against = |opponent| task.wins_against(opponent, &engine, index, effort.games);
            let wins: Vec<_> = (0..task.opponents().len()).map(against).collect();
            let generations = reign.iter().inspect(|_| tick());
            generations.map(|&(generation, _)| (generation, wins.clone())).collect::<Vec<_>>()
        };
        self.strength = reigns
            .into_par_iter()
            .enumerate()
            .with_max_len(1)
            .flat_map_iter(measure_reign)
            .collect();
    }

    pub fn opponents(&self) -> Vec<&'static str> {
        self.task.as_ref().map(|task| task.opponents()).unwrap_or_default()
    }

    /// Generations, each with its champion's wins against `opponent`.
    pub fn wins_against(&self, opponent: &str) -> Vec<(u64, u64)> {
        let place = self.opponents().iter().position(|&name| name == opponent);
        self.strength
            .iter()
            .filter_map(|(generation, wins)| Some((*generation, wins[place?])))
            .collect()
    }

    /// The figures of the run's champion.
    pub fn row(&self) -> Option<Row> {
        self.data.state.champion().map(|best| best.row)
    }

    /// Nothing, if the task has no pass mark.
    pub fn solved(&self) -> Option<bool> {
        let has_mark = self.task.as_ref().is_some_and(|task| task.pass_mark().is_some());
        (has_mark || self.is_solved()).then(|| self.is_solved())
    }

    pub fn is_solved(&self) -> bool {
        self.data.state.is_solved()
    }
}

/// Each of `items` once, in order of first appearance.
pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    items.into_iter().fold(Vec::new(), |mut kept, item| {
        if !kept.contains(&item) {
            kept.push(item);
        }
        kept
    })
}
