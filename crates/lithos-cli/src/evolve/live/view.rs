//! What the live display shows.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::{Color, Stylize};
use ratatui::symbols::Marker;
use ratatui::text::{Line, Text};
use ratatui::widgets::{Axis, Block, Chart, Dataset, GraphType, LineGauge, Sparkline};

use crate::evolve::args::Args;
use crate::evolve::wording::figures;
use lithos_evolve::{Control, Generation, Row};

/// The most rows kept for the curves. A longer run keeps every second one, then every fourth...
const MOST_ROWS: usize = 1024;
/// The pace is measured over about this much of the recent past.
const PACE_WINDOW: Duration = Duration::from_secs(30);
const NARROWEST_CHART: u16 = 24;
const LOWEST_CHART: u16 = 4;

struct Curve {
    name: &'static str,
    colour: Color,
    value: fn(&Row) -> f64,
}

const CURVES: [Curve; 3] = [
    Curve { name: "Score", colour: Color::Green, value: |row| row.score as f64 },
    Curve { name: "Size", colour: Color::Cyan, value: |row| row.complexity as f64 },
    Curve { name: "Diversity", colour: Color::Magenta, value: |row| row.diversity as f64 },
];

pub struct View {
    title: String,
    notes: Vec<String>,
    picture: String,
    latest: Option<Row>,
    rows: Vec<Row>,
    /// The least distance in generations between two of `rows`.
    stride: u64,
    /// The generation being played.
    generation: u64,
    end: Option<u64>,
    deadline: Option<Instant>,
    /// Recent moments since the last pause, each with the generations played by then.
    moments: VecDeque<(Instant, f64)>,
}

impl View {
    pub fn new(
        title: String,
        notes: Vec<String>,
        log: &[Row],
        generation: u64,
        args: &Args,
    ) -> Self {
        let mut view = Self {
            title,
            notes,
            picture: String::new(),
            latest: None,
            rows: Vec::new(),
            stride: 1,
            generation,
            end: args.generations,
            deadline: args.time_limit.and_then(|limit| Instant::now().checked_add(limit)),
            moments: VecDeque::new(),
        };
        log.iter().for_each(|&row| view.add_row(row));
        view
    }

    pub fn add(&mut self, generation: &Generation) {
        self.add_row(generation.outcome.row);
        self.generation = generation.outcome.row.generation + 1;
        self.picture.clone_from(&generation.picture);
    }

    fn add_row(&mut self, row: Row) {
        self.latest = Some(row);
        if self.rows.last().is_none_or(|last| row.generation >= last.generation + self.stride) {
            self.rows.push(row);
        }
        if self.rows.len() > MOST_ROWS {
            self.rows = self.rows.iter().copied().step_by(2).collect();
            self.stride *= 2;
        }
    }

    pub fn draw(&mut self, frame: &mut Frame, control: &Control) {
        let pace = self.pace(control);
        let mut heading = Text::from(Line::from(vec![self.title.as_str().bold(), pace.into()]));
        heading.push_line(self.latest.as_ref().map(figures).unwrap_or_default());
        // The notes are also on the ordinary screen, so they give way to the picture.
        let spare =
            usize::from(frame.area().height).saturating_sub(4 + self.picture.lines().count());
        heading.extend(self.notes.iter().take(spare.min(4)).map(|note| note.as_str().dim()));
        let rows = [Length(heading.height() as u16), Fill(1), Length(1)];
        let [top, middle, bottom] = Layout::vertical(rows).areas(frame.area());
        frame.render_widget(heading, top);
        self.draw_middle(frame, middle);

        let keys = match control.is_paused() {
            true => "PAUSED: Space resumes, other keys exit",
            false => "Space pauses, other keys save and exit",
        };
        let [left, right] =
            Layout::horizontal([Length(keys.len() as u16 + 2), Fill(1)]).areas(bottom);
        frame.render_widget(keys, left);
        let end = self.end.map(|end| format!(" of {end}")).unwrap_or_default();
        let progress = LineGauge::default()
            .label(format!("playing {}{end}: {:2}%", self.generation, control.percent()))
            .ratio(f64::from(control.percent()) / 100.0);
        frame.render_widget(progress.filled_symbol("█").filled_style(Color::Green), right);
    }

    /// The generations a minute, and the time left if there is an end.
    fn pace(&mut self, control: &Control) -> String {
        let now = Instant::now();
        let played = self.generation as f64 + f64::from(control.percent()) / 100.0;
        self.moments.retain(|&(then, _)| now - then < PACE_WINDOW && !control.is_paused());
        self.moments.push_back((now, played));
        let (then, played_then) = self.moments[0];
        let per_second =
            (played > played_then).then(|| (played - played_then) / (now - then).as_secs_f64());

        let mut text =
            per_second.map(|rate| format!(", {:.1} a minute", rate * 60.0)).unwrap_or_default();
        let to_end =
            self.end.zip(per_second).map(|(end, rate)| ((end as f64 - played) / rate) as u64);
        let to_deadline = self.deadline.map(|deadline| (deadline - now).as_secs());
        let left = to_end.into_iter().chain(to_deadline).min().map(Duration::from_secs);
        text.extend(left.map(|left| format!(", {} left", humantime::format_duration(left))));
        text
    }

    /// The curves go beside the picture or below it, wherever there is more room, or else on one line.
    fn draw_middle(&self, frame: &mut Frame, area: Rect) {
        let picture = Text::raw(&self.picture);
        let [_, beside] =
            Layout::horizontal([Length(picture.width() as u16 + 2), Fill(1)]).areas(area);
        let [_, below] = Layout::vertical([Length(picture.height() as u16), Fill(1)]).areas(area);
        let across = Layout::horizontal([Fill(1); 3]).spacing(1);
        let choices = [Layout::vertical([Fill(1); 3]).areas(beside), across.areas(below)];
        let fits = |[chart, ..]: &[Rect; 3]| {
            chart.width >= NARROWEST_CHART && chart.height >= LOWEST_CHART
        };
        if let Some(charts) = choices.into_iter().filter(fits).max_by_key(|charts| charts[0].area())
        {
            frame.render_widget(picture, area);
            CURVES.iter().zip(charts).for_each(|(curve, area)| self.draw_chart(frame, area, curve));
        } else {
            let [above, line] = Layout::vertical([Fill(1), Length(1)]).areas(area);
            frame.render_widget(picture, above);
            let strips: [Rect; 3] = across.areas(line);
            CURVES.iter().zip(strips).for_each(|(curve, area)| self.draw_strip(frame, area, curve));
        }
    }

    fn points(&self, curve: &Curve) -> Vec<(f64, f64)> {
        let rows = self.rows.iter().chain(&self.latest);
        rows.map(|row| (row.generation as f64, (curve.value)(row))).collect()
    }

    fn draw_chart(&self, frame: &mut Frame, area: Rect, curve: &Curve) {
        let points = self.points(curve);
        let across = bounds(points.iter().map(|point| point.0));
        let up = bounds(points.iter().map(|point| point.1));
        let line =
            Dataset::default().data(&points).marker(Marker::Braille).graph_type(GraphType::Line);
        let chart = Chart::new(vec![line.style(curve.colour)])
            .block(Block::new().title(curve.name.bold()))
            .x_axis(Axis::default().bounds(across))
            .y_axis(Axis::default().bounds(up).labels(up.map(|bound| format!("{bound:>4}"))));
        frame.render_widget(chart, area);
    }

    fn draw_strip(&self, frame: &mut Frame, area: Rect, curve: &Curve) {
        let [label, strip] =
            Layout::horizontal([Length(curve.name.len() as u16 + 1), Fill(1)]).areas(area);
        let points = self.points(curve);
        let every = points.len().div_ceil(strip.width.max(1).into()).max(1);
        let values = points.iter().step_by(every).map(|point| point.1);
        let [low, high] = bounds(values.clone());
        // A bar has eight heights.
        let bars = values.map(|value| 1 + (7.0 * (value - low) / (high - low)) as u64);
        frame.render_widget(curve.name.bold(), label);
        frame.render_widget(Sparkline::default().data(bars).max(8).style(curve.colour), strip);
    }
}

/// The least and the greatest value, at least 1 apart.
fn bounds(values: impl Iterator<Item = f64> + Clone) -> [f64; 2] {
    let low = values.clone().reduce(f64::min).unwrap_or(0.0);
    [low, values.fold(low + 1.0, f64::max)]
}
