//! What the live display shows.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::symbols::Marker;
use ratatui::text::{Line, Text};
use ratatui::widgets::{Axis, Block, Chart, Dataset, GraphType, LineGauge};

use crate::lithos::command::evolve::{Args, figures};
use crate::lithos::{Control, Generation, Row};

/// The most rows kept for the curves. A longer run keeps every second one, then every fourth...
const MOST_ROWS: usize = 1024;
/// The pace is measured over about this much of the recent past.
const PACE_WINDOW: Duration = Duration::from_secs(30);
const NARROWEST_CHART: u16 = 24;
const LOWEST_CHART: u16 = 4;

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
        let mut heading = vec![Line::from(self.title.clone()).bold()];
        heading.push(self.latest.as_ref().map(figures).unwrap_or_default().into());
        heading.push(self.pace(control).into());
        let spare_lines = frame.area().height.saturating_sub(5).min(3).into();
        heading
            .extend(self.notes.iter().take(spare_lines).map(|note| Line::from(note.clone()).dim()));
        let [top, middle, bottom] =
            Layout::vertical([Length(heading.len() as u16), Fill(1), Length(1)])
                .areas(frame.area());
        frame.render_widget(Text::from(heading), top);
        self.draw_middle(frame, middle);

        let keys = match control.is_paused() {
            true => "PAUSED. Space resumes, other keys save and exit",
            false => "Space pauses, other keys save and exit",
        };
        let [left, right] =
            Layout::horizontal([Length(keys.len() as u16 + 2), Fill(1)]).areas(bottom);
        frame.render_widget(keys, left);
        let progress = LineGauge::default().ratio(f64::from(control.percent()) / 100.0);
        frame.render_widget(progress.filled_symbol("█").filled_style(Color::Green), right);
    }

    /// The generation in play, the generations a minute, and the time left if there is an end.
    fn pace(&mut self, control: &Control) -> String {
        let now = Instant::now();
        let played = self.generation as f64 + f64::from(control.percent()) / 100.0;
        self.moments.retain(|&(then, _)| now - then < PACE_WINDOW && !control.is_paused());
        self.moments.push_back((now, played));
        let (then, played_then) = self.moments[0];
        let per_second =
            (played > played_then).then(|| (played - played_then) / (now - then).as_secs_f64());

        let mut text = format!("playing generation {}", self.generation);
        text.extend(self.end.map(|end| format!(" of {end}")));
        text.extend(per_second.map(|rate| format!(", {:.1} a minute", rate * 60.0)));
        let to_end =
            self.end.zip(per_second).map(|(end, rate)| ((end as f64 - played) / rate) as u64);
        let to_deadline = self.deadline.map(|deadline| (deadline - now).as_secs());
        let left = to_end.into_iter().chain(to_deadline).min().map(Duration::from_secs);
        text.extend(left.map(|left| format!(", {} left", humantime::format_duration(left))));
        text
    }

    /// The picture comes first. The curves go beside it or below it, wherever there is more room.
    fn draw_middle(&self, frame: &mut Frame, area: Rect) {
        let picture = Text::raw(&self.picture);
        let [_, beside] =
            Layout::horizontal([Length(picture.width() as u16 + 2), Fill(1)]).areas(area);
        let [_, below] = Layout::vertical([Length(picture.height() as u16), Fill(1)]).areas(area);
        frame.render_widget(picture, area);
        let choices = [
            Layout::vertical([Fill(1); 3]).areas(beside),
            Layout::horizontal([Fill(1); 3]).spacing(1).areas(below),
        ];
        let fits = |[chart, ..]: &[Rect; 3]| {
            chart.width >= NARROWEST_CHART && chart.height >= LOWEST_CHART
        };
        if let Some([score, size, diversity]) =
            choices.into_iter().filter(fits).max_by_key(|charts| charts[0].area())
        {
            self.draw_curve(frame, score, "Score", Color::Green, |row| row.score as f64);
            self.draw_curve(frame, size, "Size", Color::Cyan, |row| row.complexity as f64);
            self.draw_curve(frame, diversity, "Diversity", Color::Magenta, |row| {
                row.diversity as f64
            });
        }
    }

    fn draw_curve(
        &self,
        frame: &mut Frame,
        area: Rect,
        name: &str,
        colour: Color,
        value: fn(&Row) -> f64,
    ) {
        let rows = self.rows.iter().chain(&self.latest);
        let points: Vec<_> = rows.map(|row| (row.generation as f64, value(row))).collect();
        let bounds = |coordinate: fn(&(f64, f64)) -> f64| {
            let low = points.iter().map(coordinate).reduce(f64::min).unwrap_or(0.0);
            [low, points.iter().map(coordinate).fold(low + 1.0, f64::max)]
        };
        let (across, up) = (bounds(|point| point.0), bounds(|point| point.1));
        let curve =
            Dataset::default().data(&points).marker(Marker::Braille).graph_type(GraphType::Line);
        let chart = Chart::new(vec![curve.style(colour)])
            .block(Block::new().title(name).title_style(Style::new().bold()))
            .x_axis(Axis::default().bounds(across))
            .y_axis(Axis::default().bounds(up).labels(up.map(|bound| format!("{bound:>4}"))));
        frame.render_widget(chart, area);
    }
}
