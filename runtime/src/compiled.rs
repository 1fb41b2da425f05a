//! The contract with compiled code: the memory that it works on, and how its result is read.
//!
//! Every compiled procedure is `fn(&mut Machine) -> u32`, and gives 0 if it returns. To stop the run,
//! it adds a [`Site`] to the machine's trail and gives 1, and each of its callers does the same.

#![expect(unsafe_code, reason = "this is where compiled code is called")]

use std::collections::HashSet;
use std::{io, iter, thread};

use crate::world::obstacles;
use crate::{Bone, Cause, Cell, Command, Door, Heading, Place, Report, Scene, State, Stop, Test};

/// A compiled `main`.
pub type Entry = unsafe extern "C" fn(*mut Machine) -> u32;

/// A cell is one word: `y << Y_SHIFT | x`.
pub const Y_SHIFT: u32 = 16;
/// The value of [`Machine::bone`] while it is held. It is no cell, since those start at (1,1).
pub const HELD: u64 = 0;
/// The bit of [`Machine::obstacles`] that is set while the door is shut.
pub const DOOR_SHUT: u32 = Test::AtDoor.bit();

/// The state of a run in compiled code, and the world's tables, which `lanes.rs` explains.
#[repr(C)]
pub struct Machine {
    /// Argus's cell, as one word.
    pub cell: u64,
    /// Quarter turns from north. Only the lowest two bits matter.
    pub heading: u64,
    /// What a step forward adds to `cell`.
    pub stride: i64,
    /// The index in `sights` for `cell` and `heading`. A test before `isClear` is a bit of that sight.
    pub sight: u64,
    /// The bone's cell, or [`HELD`].
    pub bone: u64,
    /// The bits of a sight that make `isClear` false.
    pub obstacles: u64,
    /// Commands carried out.
    pub actions: u64,
    /// Steps left. A step that makes it negative is not taken.
    pub fuel: i64,
    /// Calls in progress, kept up only by programs that could make too many.
    pub depth: u64,
    /// Where the next footprint goes.
    pub trail: *mut Footprint,
    /// What Argus can tell from each cell and heading, as bits.
    pub sights: *const u16,
    /// For each column and heading, its part of an index into `sights`.
    pub by_x: *const [u32; 4],
    /// For each row and heading, the other part.
    pub by_y: *const [u32; 4],
    /// The stride for each heading.
    pub strides: [i64; 4],
}

/// What a function leaves on the trail: the index of a site, then a number that stands for the state
/// in which it was entered. The latter is 0 unless the function starts a cycle of calls.
pub type Footprint = [u64; 2];

/// A point at which compiled code can stop.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Site {
    /// Why it stops.
    pub exit: Exit,
    /// The statement.
    pub place: Place,
    /// If the statement was inlined, the site of the call that it stands in for.
    pub inlined_at: Option<u32>,
}

/// Why compiled code stops at a site.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    /// This command would crash.
    Illegal(Command),
    /// An `assert` is false.
    Assertion,
    /// A loop met the same state twice.
    EndlessLoop,
    /// No steps are left.
    StepLimit,
    /// Too many calls are in progress.
    DepthLimit,
    /// The procedure called here stopped.
    Call,
}

impl Exit {
    fn all() -> impl Iterator<Item = Self> {
        [Self::Assertion, Self::EndlessLoop, Self::StepLimit, Self::DepthLimit, Self::Call]
            .into_iter()
            .chain(Command::ALL.map(Self::Illegal))
    }
}

/// What the runtime must know about a compiled program.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Manifest {
    /// The procedures' names, in source order.
    pub names: Vec<String>,
    /// The first is for the step of calling `main`.
    pub sites: Vec<Site>,
    /// The most compiled functions that can be active at once.
    pub max_frames: usize,
    /// The most stack that they can use.
    pub stack_bytes: usize,
}

impl Manifest {
    /// Runs compiled code, on a stack that is large enough. Fails if there is no such stack to be had.
    ///
    /// # Safety
    /// `entry` must be live code that keeps to this module's contract, with this as its manifest.
    pub unsafe fn run(&self, entry: Entry, scene: &Scene, max_steps: u64) -> io::Result<Report> {
        /// What any thread can spare.
        const SPARE_STACK: usize = 128 << 10;
        // SAFETY: the caller vouches for the code, and the stack is seen to below.
        let run = || unsafe { self.run_here(entry, scene, max_steps) };
        if self.stack_bytes <= SPARE_STACK {
            return Ok(run());
        }
        thread::scope(|scope| {
            let builder = thread::Builder::new().stack_size(self.stack_bytes + SPARE_STACK);
            Ok(builder.spawn_scoped(scope, run)?.join().expect("a run does not panic"))
        })
    }

    unsafe fn run_here(&self, entry: Entry, scene: &Scene, max_steps: u64) -> Report {
        let (world, start) = (scene.world(), scene.state());
        let lanes = world.lanes();
        let max_steps = i64::try_from(max_steps).unwrap_or(i64::MAX);
        let mut trail = vec![[0; 2]; self.max_frames];
        let trail_start = trail.as_mut_ptr();
        let strides = (Heading::ALL.map(Heading::offset))
            .map(|(dx, dy)| (i64::from(dy) << Y_SHIFT) + i64::from(dx));
        let mut machine = Machine {
            cell: pack(start.at),
            heading: start.facing as u64,
            stride: strides[start.facing as usize],
            sight: lanes.sight_index(start.at, start.facing) as u64,
            bone: if let Bone::At(cell) = start.bone { pack(cell) } else { HELD },
            obstacles: obstacles(start.door).into(),
            actions: 0,
            fuel: max_steps - 1,
            depth: 1,
            trail: trail_start,
            sights: lanes.sights.as_ptr(),
            by_x: lanes.by_x.as_ptr(),
            by_y: lanes.by_y.as_ptr(),
            strides,
        };
        let footprints = if machine.fuel < 0 {
            1 // The trail's first footprint already names site 0.
        } else {
            // SAFETY: the tables outlive the call, a `Scene` starts within them, and legal commands
            // stay within them. The trail has room for a footprint from each active function.
            unsafe {
                entry(&raw mut machine);
                machine.trail.offset_from_unsigned(trail_start)
            }
        };

        let mut state = machine.state();
        let stop = (footprints > 0).then(|| {
            let (exit, trail) = match self.site(trail[0]).exit {
                exit @ (Exit::StepLimit | Exit::DepthLimit) => {
                    let trail = &trail[..footprints];
                    self.repeated_call(trail).map_or((exit, trail), |rest| (Exit::Call, rest))
                }
                exit => (exit, &trail[..footprints]),
            };
            let cause = match exit {
                Exit::Illegal(command) => {
                    Cause::Crash(world.apply(command, &mut state).expect_err("an illegal command"))
                }
                Exit::Assertion => Cause::Assertion,
                Exit::EndlessLoop => Cause::EndlessLoop,
                Exit::StepLimit => Cause::StepLimit,
                Exit::DepthLimit => Cause::DepthLimit,
                Exit::Call => Cause::EndlessRecursion,
            };
            let mut places = trail.iter().flat_map(|&footprint| self.places(footprint));
            Stop { cause, place: places.next().expect("a footprint"), calls: places.collect() }
        });
        Report {
            state,
            actions: machine.actions,
            steps: (max_steps - machine.fuel.max(0)) as u64,
            stop,
        }
    }

    /// If a procedure was entered twice in one state, the trail from the second of those calls on.
    ///
    /// Endless recursion always runs into a limit, so looking for it only then costs a run nothing.
    fn repeated_call<'t>(&self, trail: &'t [Footprint]) -> Option<&'t [Footprint]> {
        let mut seen = HashSet::new();
        let repeat = trail.iter().rposition(|&footprint @ [_, entered_in]| {
            let function = self.places(footprint).last().map(|place| place.procedure);
            entered_in != 0 && !seen.insert((function, entered_in))
        })?;
        Some(&trail[repeat + 1..])
    }

    fn site(&self, [site, _]: Footprint) -> &Site {
        &self.sites[site as usize]
    }

    /// The statement at a footprint, then the inlined calls that led to it.
    fn places(&self, footprint: Footprint) -> impl Iterator<Item = Place> {
        let caller = |site: &&Site| Some(&self.sites[site.inlined_at? as usize]);
        iter::successors(Some(self.site(footprint)), caller).map(|site| site.place)
    }

    /// The manifest as text, to be stored in an object file: sizes, names, then a line for each site.
    pub fn encode(&self) -> String {
        let mut text =
            format!("{} {}\n{}\n", self.max_frames, self.stack_bytes, self.names.join(" "));
        for &Site { exit, place: Place { procedure, line, start, end }, inlined_at } in &self.sites
        {
            let exit = Exit::all().position(|other| other == exit).expect("all are listed");
            let inlined_at = inlined_at.unwrap_or(0);
            text += &format!("{exit} {procedure} {line} {start} {end} {inlined_at}\n");
        }
        text
    }

    /// Undoes [`Manifest::encode`].
    pub fn decode(text: &str) -> Option<Self> {
        let mut lines = text.lines();
        let (max_frames, stack_bytes) = lines.next()?.split_once(' ')?;
        let names = lines.next()?.split(' ').map(String::from).collect();
        let site = |line: &str| {
            let mut numbers = line.split(' ');
            let mut next = || numbers.next()?.parse::<u32>().ok();
            Some(Site {
                exit: Exit::all().nth(next()? as usize)?,
                place: Place { procedure: next()?, line: next()?, start: next()?, end: next()? },
                inlined_at: Some(next()?).filter(|&site| site != 0),
            })
        };
        Some(Self {
            names,
            sites: lines.map(site).collect::<Option<_>>()?,
            max_frames: max_frames.parse().ok()?,
            stack_bytes: stack_bytes.parse().ok()?,
        })
    }
}

impl Machine {
    fn state(&self) -> State {
        let unpack = |cell: u64| Cell::new(cell as u16, (cell >> Y_SHIFT) as u16);
        State {
            at: unpack(self.cell),
            facing: Heading::ALL[(self.heading % 4) as usize],
            bone: if self.bone == HELD { Bone::Held } else { Bone::At(unpack(self.bone)) },
            door: if self.obstacles & u64::from(DOOR_SHUT) == 0 { Door::Open } else { Door::Shut },
        }
    }
}

fn pack(cell: Cell) -> u64 {
    u64::from(cell.y) << Y_SHIFT | u64::from(cell.x)
}
