//! The kinds of task that a program knows.

use std::sync::Arc;

use text::excerpt;

use super::fixed::{self, Fixed, Identity};
use super::{AnySetup, Flag, Flags, Setup, StoredTask};
use crate::genome_file::Header;
use crate::params::{Overrides, Params, TaskParameter, flag_name};
use crate::{Task, TaskError};

type Chosen = Result<AnySetup, TaskError>;

/// A kind of task.
pub struct Plugin {
    /// See [`Setup::NAME`].
    pub name: &'static str,
    /// See [`Setup::ABOUT`].
    pub about: &'static str,
    flags: &'static [Flag],
    parameters: &'static [TaskParameter],
    maker: Maker,
}

enum Maker {
    Setup { from_flags: fn(&Flags, Option<&AnySetup>) -> Chosen, load: fn(&StoredTask) -> Chosen },
    Fixed(Box<Fixed>),
}

impl Plugin {
    /// The kind of task that `S` sets up.
    pub fn of<S: Setup>() -> Self {
        let maker = Maker::Setup {
            from_flags: |flags, stored| {
                Ok(S::from_flags(flags, stored.and_then(AnySetup::get))?.into())
            },
            load: |stored| Ok(stored.read::<S>()?.into()),
        };
        Self { name: S::NAME, about: S::ABOUT, flags: S::FLAGS, parameters: S::PARAMETERS, maker }
    }

    /// One task, with no settings. `defaults` are the parameters that suit it.
    pub fn fixed(name: &'static str, task: impl Task + 'static, defaults: Params) -> Self {
        let identity = Identity { name: name.into(), fingerprint: None };
        let maker = Maker::Fixed(Box::new(Fixed { identity, task: Arc::new(task), defaults }));
        Self { name, about: "", flags: &[], parameters: &[], maker }
    }

    /// A [fixed](Plugin::fixed) task whose users may also set these parameters, to no effect.
    pub fn tolerating(self, parameters: &'static [TaskParameter]) -> Self {
        Self { parameters, ..self }
    }

    fn choose(&self, flags: &Flags, stored: Option<&AnySetup>) -> Chosen {
        if let Some(flag) = flags.stray(self.flags) {
            let name = self.name;
            return Err(TaskError(format!(
                "--{flag} does not apply to the {name} task; see --task"
            )));
        }
        match &self.maker {
            Maker::Setup { from_flags, .. } => from_flags(flags, stored),
            Maker::Fixed(fixed) => {
                let mut fixed = Fixed::clone(fixed);
                fixed.identity.fingerprint = Some(fixed::fingerprint(&*fixed.task));
                Ok(AnySetup(Arc::new(fixed)))
            }
        }
    }

    /// Gives nothing if `stored` is of another kind.
    fn load(&self, stored: &StoredTask) -> Option<Chosen> {
        match &self.maker {
            Maker::Setup { load, .. } => (stored.kind == self.name).then(|| load(stored)),
            Maker::Fixed(fixed) => {
                (stored.kind == fixed::KIND && stored.name() == self.name).then(|| {
                    Ok(AnySetup(Arc::new(Fixed { identity: stored.read()?, ..*fixed.clone() })))
                })
            }
        }
    }
}

/// What a command line, or the header of a genome file, says about the task and the parameters.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Request {
    /// The name of the kind of task.
    pub task: Option<String>,
    /// The task's own flags.
    pub flags: Flags,
    /// The parameters.
    pub params: Overrides,
}

impl Request {
    /// This request, with what it leaves out taken from `weaker`, unless that is for another task.
    pub fn or(self, weaker: Self) -> Self {
        if self.task.is_some() && weaker.task.is_some() && self.task != weaker.task {
            return self;
        }
        Self {
            task: self.task.or(weaker.task),
            flags: self.flags.or(weaker.flags),
            params: self.params.or(weaker.params),
        }
    }
}

/// The kinds of task that a program knows.
pub struct Registry(Vec<Plugin>);

impl Registry {
    /// Starts with the kind that a run has when none is named.
    pub fn new(default: Plugin) -> Self {
        Self(vec![default])
    }

    /// Adds a kind.
    pub fn with(mut self, plugin: Plugin) -> Self {
        self.0.push(plugin);
        self
    }

    /// All the kinds, with the default first.
    pub fn plugins(&self) -> &[Plugin] {
        &self.0
    }

    /// The flags of all the kinds, each once.
    pub fn flags(&self) -> Vec<Flag> {
        distinct(self.0.iter().flat_map(|plugin| plugin.flags), |flag| flag.name)
    }

    /// The extra parameters of all the kinds, each once.
    pub fn parameters(&self) -> Vec<TaskParameter> {
        distinct(self.0.iter().flat_map(|plugin| plugin.parameters), |parameter| parameter.name)
    }

    /// The parameters that suit the default kind, if they do not depend on any flag.
    pub fn defaults(&self) -> Option<Params> {
        match &self.0[0].maker {
            Maker::Fixed(fixed) => Some(fixed.defaults),
            Maker::Setup { from_flags, .. } => {
                Some(from_flags(&Flags::default(), None).ok()?.defaults())
            }
        }
    }

    /// The settings that `request` asks for. For a run that exists, `stored` supplies what it leaves out.
    pub fn choose(&self, request: &Request, stored: Option<&AnySetup>) -> Chosen {
        let name = request.task.as_deref().or(stored.map(AnySetup::name)).unwrap_or(self.0[0].name);
        let plugin = self.0.iter().find(|plugin| plugin.name == name);
        plugin.ok_or_else(|| unknown(name))?.choose(&request.flags, stored)
    }

    /// The settings that a run has stored.
    pub fn load(&self, stored: &StoredTask) -> Chosen {
        let loaded = self.0.iter().find_map(|plugin| plugin.load(stored));
        loaded.unwrap_or_else(|| Err(unknown(&stored.name())))
    }

    /// What the header of a genome file asks for.
    pub fn read_header(&self, header: &Header) -> Result<Request, TaskError> {
        let (mut request, flags, parameters) =
            (Request::default(), self.flags(), self.parameters());
        let is_foreign = header.task().is_some_and(|name| self.0.iter().all(|it| it.name != name));
        for (name, value) in header.entries() {
            let mut names = Params::names(&parameters);
            if name == "task" {
                request.task = Some(value.into());
            } else if let Some(&flag) = flags.iter().find(|flag| flag.name == name) {
                request.flags.add(flag, value);
            } else if let Some(parameter) = names.find(|&known| flag_name(known) == name) {
                request.params.set(parameter, value, &parameters).map_err(|e| header.fault(e))?;
            } else if !is_foreign {
                return Err(header.fault(format!("there is no flag --{}", excerpt(name))));
            }
        }
        Ok(request)
    }
}

fn unknown(name: &str) -> TaskError {
    TaskError(format!("only the program that defines the {} task can run it", excerpt(name)))
}

fn distinct<'a, T: Clone + 'a>(items: impl Iterator<Item = &'a T>, name: fn(&T) -> &str) -> Vec<T> {
    let mut kept: Vec<T> = Vec::new();
    for item in items {
        if kept.iter().all(|earlier| name(earlier) != name(item)) {
            kept.push(item.clone());
        }
    }
    kept
}
