//! Who calls whom.

use crate::Span;
use argus_grammar::MAX_DIAGNOSTICS;

/// One call statement. Procedures are counted in source order.
#[derive(Debug, Clone, Copy)]
pub struct Call {
    /// The procedure that it is in.
    pub caller: usize,
    /// The one that it names.
    pub callee: usize,
    /// Where it stands.
    pub span: Span,
}

/// The calls of a program, and what one depth-first search of them finds.
#[derive(Debug, Clone)]
pub struct CallGraph {
    /// The calls that each procedure makes.
    pub calls: Vec<Vec<Call>>,
    /// Whether `main` leads to each procedure.
    pub is_reached: Vec<bool>,
    /// Marks procedures so that every cycle passes through one.
    pub starts_cycle: Vec<bool>,
    /// The calls of a cycle, for the first few marked procedures.
    pub cycles: Vec<Vec<Call>>,
    /// All procedures, each after those that it calls, except for calls to marked ones.
    pub callees_first: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    NotYet,
    InProgress,
    Done,
}

impl CallGraph {
    pub(crate) fn new(calls: Vec<Vec<Call>>, main: usize) -> Self {
        let count = calls.len();
        let mut graph = Self {
            calls,
            is_reached: Vec::new(),
            starts_cycle: vec![false; count],
            cycles: Vec::new(),
            callees_first: Vec::new(),
        };
        let mut visits = vec![Visit::NotYet; count];
        graph.search(main, &mut visits);
        graph.is_reached = visits.iter().map(|&visit| visit == Visit::Done).collect();
        for procedure in 0..count {
            if visits[procedure] == Visit::NotYet {
                graph.search(procedure, &mut visits);
            }
        }
        graph
    }

    /// Keeps its own stack, since a chain of calls can be as long as the file.
    fn search(&mut self, root: usize, visits: &mut [Visit]) {
        // Each procedure in progress, and how many of its calls have been followed.
        let mut path = vec![(root, 0)];
        visits[root] = Visit::InProgress;
        while let Some((procedure, followed)) = path.last_mut() {
            let Some(&Call { callee, .. }) = self.calls[*procedure].get(*followed) else {
                visits[*procedure] = Visit::Done;
                self.callees_first.push(*procedure);
                path.pop();
                continue;
            };
            *followed += 1;
            match visits[callee] {
                Visit::NotYet => {
                    visits[callee] = Visit::InProgress;
                    path.push((callee, 0));
                }
                Visit::InProgress if !self.starts_cycle[callee] => {
                    self.starts_cycle[callee] = true;
                    if self.cycles.len() < MAX_DIAGNOSTICS {
                        let cycle = path.iter().skip_while(|&&(caller, _)| caller != callee);
                        self.cycles
                            .push(cycle.map(|&(caller, n)| self.calls[caller][n - 1]).collect());
                    }
                }
                Visit::InProgress | Visit::Done => {}
            }
        }
    }
}
