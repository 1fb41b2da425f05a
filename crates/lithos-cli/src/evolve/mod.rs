//! `lithos evolve`

mod args;
mod cluster;
mod live;
mod seeds;
mod session;
mod single;
mod summary;
mod wording;

use lithos_evolve::Start;
use lithos_evolve::folder::{Opening, RunFolder};
use lithos_evolve::genome_file::read_genomes;
use lithos_evolve::plugin::{Registry, Request};

use crate::failure::Failure;
use crate::options::note;
pub use args::Args;
use args::Init;
use cluster::Cluster;
use session::Session;

pub fn main(args: &Args, request: Request, registry: &Registry) -> Result<(), Failure> {
    args.engine.start_threads()?;
    let session = Session::new(args)?;
    // On one of the pool's own threads, so that handing out work costs no wake-up.
    rayon::scope(|_| {
        let cluster = Cluster::join(args)?;
        match cluster.as_ref() {
            Some(cluster) if !cluster.is_leader() => {
                let serve = || cluster.serve(registry, args.engine.engine, session.threads());
                session.guard(false, serve);
                Ok(())
            }
            cluster => session.guard(true, || lead(args, request, registry, &session, cluster)),
        }
    })
}

fn lead(
    args: &Args,
    request: Request,
    registry: &Registry,
    session: &Session,
    cluster: Option<&Cluster>,
) -> Result<(), Failure> {
    let folder = RunFolder::new(&args.dir);
    let (start, start_header) = match (&args.from, args.init) {
        (None, None) => Default::default(),
        _ if folder.holds_run() || folder.holds_seeds() => {
            note("this run has its first generation already, so --from and --init do nothing");
            Default::default()
        }
        (Some(path), _) => {
            let (genomes, header) = read_genomes(path)?;
            (Start::From(genomes), registry.read_header(&header)?)
        }
        (None, Some(Init::Empty)) => (Start::Empty, Request::default()),
        (None, Some(Init::Random)) => (Start::Random, Request::default()),
    };
    let opening = Opening { registry, request, start, start_header };
    if args.seeds.is_some() && folder.holds_run() {
        let folder = args.dir.display();
        Err(format!("{folder} holds a single run; give --seeds another --dir").into())
    } else if args.seeds.is_some() || folder.holds_seeds() {
        let seeds = args.seeds.as_ref().map_or(args.seed.as_slice(), |seeds| &seeds.0);
        seeds::main(opening.open_seeds(folder, seeds)?, args, session, cluster)
    } else {
        let run = opening.open(folder, args.seed).map_err(cluster::launch::explain)?;
        single::main(run, args, session, cluster)
    }
}
