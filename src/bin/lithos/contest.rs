//! `lithos match`

use std::collections::HashSet;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use lithos_evolve::statistics::wilson_interval;
use lithos_tasks::go::Colour;
use lithos_tasks::go::arena::{Ending, Match, Record, Scorecard, Seat, to_sgf};

use crate::entrant::{Entrant, agree_on_board, agree_on_max_moves};
use crate::failure::Failure;
use crate::options::{EngineArgs, note, progress_bar};
use crate::players::GenomeFlags;

/// Games played before their records are counted, written and dropped.
const BATCH: usize = 256;

/// Play Go between two players, who take Black in turn
#[derive(clap::Args)]
#[command(after_help = "\
A player is a genome file, a run folder (for its champion), `random`, `most-liberties`,
or the command of a GTP engine, in quotes.

Examples:
  lithos match runs/policy most-liberties --games 1000
  lithos match champion.lithos 'gnugo --mode gtp --level 1' --games 10 --sgf games")]
pub struct Args {
    /// The player who is Black in the first game
    #[arg(value_name = "A")]
    first: String,
    /// The other player
    #[arg(value_name = "B")]
    second: String,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    games: u32,
    /// Write each game to a new file in this folder
    #[arg(long, value_name = "DIR")]
    sgf: Option<PathBuf>,
    /// Fixes the luck of every player but a GTP engine
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Moves in the longest game, passes counted [default: the genomes' own, else 1000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    max_moves: Option<u32>,
    /// How long a GTP engine may take to answer, such as 500ms or 2min
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = parse_time)]
    timeout: Duration,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    genome: GenomeFlags,
    #[command(flatten)]
    engine: EngineArgs,
}

/// A bare number is of seconds.
fn parse_time(text: &str) -> Result<Duration, humantime::DurationError> {
    humantime::parse_duration(text)
        .or_else(|error| humantime::parse_duration(&format!("{text}s")).or(Err(error)))
}

pub fn main(args: Args) -> Result<(), Failure> {
    args.engine.start(Default::default())?;
    let read = |name| Entrant::read(name, &args.genome, args.engine.engine);
    let entrants = [read(&args.first)?, read(&args.second)?];
    let side = agree_on_board(&entrants, args.genome.board)?;
    let max_moves = args.max_moves.map_or_else(|| agree_on_max_moves(&entrants), Ok)?;
    let contest = Match { side, max_moves, seed: args.seed };
    let mut seats = [entrants[0].seat(side, args.timeout)?, entrants[1].seat(side, args.timeout)?];
    let names = [args.first.as_str(), &args.second];
    let mut folder = args.sgf.as_deref().map(SgfFolder::new).transpose()?;

    let has_engine = seats.iter().any(|seat| matches!(seat, Seat::Gtp(_)));
    let (games, batch) = (args.games as usize, if has_engine { 1 } else { BATCH });
    let (mut results, bar) = (Results::default(), progress_bar(games, "games"));
    for start in (0..games).step_by(batch) {
        let records = match has_engine {
            true => vec![contest.game(&mut seats, start)],
            false => {
                let players =
                    || entrants.each_ref().map(|one| one.player().expect("it is no engine"));
                contest.games(players, start..games.min(start + batch))
            }
        };
        for (record, number) in records.iter().zip(start..) {
            let colours = Match::colours(number);
            let by_colour = colours.map(|colour| names[colour as usize]);
            if let Ending::Forfeited(loser, fault) = &record.ending {
                let name = by_colour[*loser as usize];
                bar.suspend(|| {
                    note(format_args!("game {} is forfeited: {name} {fault}", number + 1))
                });
            }
            if let Some(folder) = &mut folder {
                folder.write(&to_sgf(record, by_colour))?;
            }
            results.add(record, colours);
            bar.inc(1);
        }
    }
    bar.finish_and_clear();

    let text = match args.json {
        true => results.json(&contest, names),
        false => results.text(&contest, &entrants),
    };
    Ok(writeln!(io::stdout(), "{text}")?)
}

#[derive(Default)]
struct Results {
    games: u64,
    scorecards: [Scorecard; 2],
    /// Games that reached the move limit.
    cut_short: u64,
    hasher: RandomState,
    distinct: HashSet<u64>,
}

impl Results {
    fn add(&mut self, record: &Record, colours: [Colour; 2]) {
        self.games += 1;
        self.scorecards
            .iter_mut()
            .zip(colours)
            .for_each(|(scorecard, colour)| scorecard.add(record, colour));
        self.cut_short += u64::from(record.ending == Ending::MaxMoves);
        self.distinct.insert(self.hasher.hash_one((&record.moves, colours)));
    }

    fn ties(&self) -> u64 {
        self.games - self.scorecards[0].wins - self.scorecards[1].wins
    }

    fn json(&self, contest: &Match, names: [&str; 2]) -> String {
        let players = [0, 1].map(|index| {
            let scorecard = self.scorecards[index];
            let mut player = serde_json::json!(scorecard);
            player["name"] = names[index].into();
            player["interval"] = wilson_interval(scorecard.wins, self.games).into();
            player
        });
        serde_json::json!({
            "board": contest.side.get(),
            "seed": contest.seed,
            "games": self.games,
            "distinct_games": self.distinct.len(),
            "ties": self.ties(),
            "cut_short": self.cut_short,
            "players": players,
        })
        .to_string()
    }

    fn text(&self, contest: &Match, entrants: &[Entrant; 2]) -> String {
        let (games, side, seed) = (self.games, contest.side.get(), contest.seed);
        let mut lines = vec![format!("Games: {games} on {side}x{side}, no komi, seed {seed}")];
        for (entrant, Scorecard { wins, wins_as_black, resignations, forfeits }) in
            entrants.iter().zip(self.scorecards)
        {
            let rate = wins as f64 * 100.0 / games as f64;
            let [low, high] = wilson_interval(wins, games).map(|rate| rate * 100.0);
            let mut line = format!(
                "{entrant}\n  won {wins} ({rate:.1}%, 95% interval {low:.1}% to {high:.1}%), {wins_as_black} as Black"
            );
            for (count, ending) in [(resignations, "resigned"), (forfeits, "forfeited")] {
                if count > 0 {
                    line += &format!("; {ending} {count}");
                }
            }
            lines.push(line);
        }
        if self.ties() > 0 {
            lines.push(format!("Ties: {}", self.ties()));
        }
        if self.cut_short > 0 {
            lines.push(format!(
                "Scored at the limit of {} moves: {}",
                contest.max_moves, self.cut_short
            ));
        }
        if (self.distinct.len() as u64) < games {
            let distinct = self.distinct.len();
            lines.push(format!(
                "Distinct games: {distinct}; the intervals take each repeat for a new game"
            ));
        }
        lines.join("\n")
    }
}

/// Gives each game the next free number, so that no earlier game is replaced.
struct SgfFolder<'a> {
    path: &'a Path,
    last_number: u64,
}

impl<'a> SgfFolder<'a> {
    fn new(path: &'a Path) -> Result<Self, Failure> {
        fs::create_dir_all(path)
            .map_err(|error| format!("cannot create {}: {error}", path.display()))?;
        Ok(Self { path, last_number: 0 })
    }

    fn write(&mut self, sgf: &str) -> Result<(), Failure> {
        loop {
            self.last_number += 1;
            let path = self.path.join(format!("game-{:04}.sgf", self.last_number));
            match File::create_new(&path).and_then(|mut file| file.write_all(sgf.as_bytes())) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                Err(error) => {
                    return Err(Failure::Failed(format!(
                        "cannot write {}: {error}",
                        path.display()
                    )));
                }
                Ok(()) => return Ok(()),
            }
        }
    }
}
