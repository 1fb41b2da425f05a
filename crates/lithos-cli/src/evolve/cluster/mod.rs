//! Shares each generation among the ranks of an MPI job.
//!
//! Rank 0, the leader, breeds and writes the files. For each generation it broadcasts the genomes, every
//! rank plays an equal share, and the leader adds up the scores. Sums do not depend on how they are split.

#[cfg_attr(feature = "mpi", path = "mpi.rs")]
#[cfg_attr(not(feature = "mpi"), path = "absent.rs")]
mod transport;

pub mod launch;

use lithos_evolve::Settings;
use lithos_evolve::evaluate::{Evaluator, Interruption, Round, Scores, Threads};
use lithos_evolve::plugin::Registry;
use lithos_evolve::search::Sample;
use lithos_machine::Genome;
use lithos_machine::engine::{Engine, EngineKind};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::args::Args;
use crate::failure::Failure;
use transport::World;

/// What the leader tells the other ranks.
#[derive(Serialize, Deserialize)]
enum Order {
    Start(Box<Settings>),
    Play { key: u64, genomes: Vec<Genome>, sample: Option<Sample> },
    Finish,
}

pub struct Cluster(World);

impl Cluster {
    /// Joins the other ranks, if this process is one of several that were all given the same folder and
    /// seeds. Keep it on the calling thread.
    pub fn join(args: &Args) -> Result<Option<Self>, Failure> {
        launch::check(args)?;
        let Some(world) = World::join()? else { return Ok(None) };
        let seeds = args.seeds.as_ref().map(|seeds| &seeds.0);
        let run = encode(&(args.dir.to_string_lossy(), args.seed, seeds));
        let mut all_agree = true;
        match world.rank() {
            0 => (1..world.size()).for_each(|rank| all_agree &= world.receive_from(rank) == run),
            _ => world.send_to_leader(&run),
        }
        Ok(decode::<bool>(&world.broadcast(encode(&all_agree))).then(|| Self(world)))
    }

    pub fn is_leader(&self) -> bool {
        self.0.rank() == 0
    }

    /// For the leader: prepares the other ranks for a run, and gives the means to play it with them.
    pub fn start<'a>(
        &'a self,
        settings: &Settings,
        threads: Threads<'a>,
    ) -> impl Evaluator + use<'a> {
        self.order(&Order::Start(settings.clone().into()));
        Leader { cluster: self, threads }
    }

    /// For the other ranks: plays shares of generations until the leader has finished.
    pub fn serve(&self, registry: &Registry, kind: EngineKind, threads: Threads) {
        let next_order = || decode(&self.0.broadcast(Vec::new()));
        let mut order = next_order();
        while let Order::Start(settings) = order {
            // The leader would wait for ever on a rank that merely returned.
            let prepare = || -> Result<_, Failure> {
                let task = registry.load(&settings.task)?.build(&settings.params, settings.seed)?;
                Ok((Engine::new(kind, settings.params.limits()), task))
            };
            let (mut engine, task) =
                prepare().unwrap_or_else(|failure| std::process::exit(failure.print().into()));
            order = next_order();
            while let Order::Play { key, genomes, sample } = &order {
                let round = Round {
                    task: &*task,
                    params: &settings.params,
                    genomes,
                    key: *key,
                    sample: sample.as_ref(),
                };
                self.0.send_to_leader(&encode(&self.play_share(&round, &mut engine, threads)));
                order = next_order();
            }
        }
    }

    fn order(&self, order: &Order) {
        self.0.broadcast(encode(order));
    }

    fn play_share(
        &self,
        round: &Round,
        engine: &mut Engine,
        threads: Threads,
    ) -> Result<Scores, Interruption> {
        threads.evaluate_part(round, engine, self.0.rank(), self.0.size())
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        // Leaving MPI in good order waits for the other ranks, who would be waiting for this one.
        if std::thread::panicking() {
            std::process::exit(1);
        }
        if self.is_leader() {
            self.order(&Order::Finish);
        }
    }
}

struct Leader<'a> {
    cluster: &'a Cluster,
    threads: Threads<'a>,
}

impl Evaluator for Leader<'_> {
    fn evaluate(&mut self, round: &Round, engine: &mut Engine) -> Result<Scores, Interruption> {
        let world = &self.cluster.0;
        self.cluster.order(&Order::Play {
            key: round.key,
            genomes: round.genomes.to_vec(),
            sample: round.sample.cloned(),
        });
        let own = self.cluster.play_share(round, engine, self.threads);
        // Every answer is read, even after an interruption, so that no rank is left sending.
        (1..world.size()).map(|rank| decode(&world.receive_from(rank))).fold(own, |total, share| {
            match (total, share) {
                (Ok(total), Ok(share)) => Ok(total.merge(share)),
                (Err(Interruption::Stopped) | Ok(_), Err(reason)) | (Err(reason), _) => Err(reason),
            }
        })
    }
}

fn encode(message: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(message).expect("messages are plain data")
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> T {
    serde_json::from_slice(bytes).expect("every rank runs the same program")
}
