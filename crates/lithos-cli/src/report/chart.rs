//! Plots, as SVG. No user's text goes in them.

use std::ops::Range;

use lithos_machine::Opcode;
use maud::{Markup, PreEscaped};
use plotters::coord::Shift;
use plotters::prelude::*;

use super::series::Spot;

/// Colours that stay apart for colour-blind readers (Okabe and Ito).
const PALETTE: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];
const GRID: RGBColor = RGBColor(228, 230, 234);
const INK: RGBColor = RGBColor(90, 96, 106);

type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// The colour of the `index`th line, of `count` in all.
pub fn colour(index: usize, count: usize) -> RGBColor {
    if count <= PALETTE.len() {
        return PALETTE[index];
    }
    let (red, green, blue) = HSLColor(index as f64 / count as f64, 0.7, 0.42).to_rgba().rgb();
    RGBColor(red, green, blue)
}

/// A line with its band for each of `lines`. The vertical axis fits them unless `range` is given.
pub fn lines(lines: &[Vec<Spot>], range: Option<Range<f64>>) -> Markup {
    let spots = || lines.iter().flatten();
    let last = spots().map(|spot| spot.generation).max().unwrap_or(0).max(1);
    let low = spots().map(|spot| spot.low).fold(0.0, f64::min);
    let high = spots().map(|spot| spot.high).fold(0.0, f64::max);
    let range = range.unwrap_or(low..(high + (high - low) * 0.04).max(low + 1.0));
    svg((520, 250), |area| {
        let mut chart = frame(area).build_cartesian_2d(0..last, range)?;
        (chart.configure_mesh().x_labels(7).y_labels(6).max_light_lines(1))
            .light_line_style(TRANSPARENT)
            .bold_line_style(GRID)
            .axis_style(GRID)
            .label_style(("sans-serif", 15, &INK))
            .y_label_formatter(&|&value| number(value))
            .x_desc("Generation")
            .draw()?;
        for (index, line) in lines.iter().enumerate() {
            let colour = colour(index, lines.len());
            let edge =
                |value: fn(&Spot) -> f64| line.iter().map(move |at| (at.generation, value(at)));
            if line.iter().any(|spot| spot.low < spot.high) {
                let band: Vec<_> = edge(|at| at.low).chain(edge(|at| at.high).rev()).collect();
                chart.draw_series([Polygon::new(band, colour.mix(0.18))])?;
            }
            chart.draw_series(LineSeries::new(edge(|at| at.middle), colour.stroke_width(2)))?;
            let end = edge(|at| at.middle).next_back();
            chart.draw_series(end.map(|end| Circle::new(end, 3, colour.filled())))?;
        }
        Ok(())
    })
}

/// A row for each opcode, darker where its share is nearer `darkest`. Each of `columns` is a
/// generation and the opcodes' shares in it.
pub fn heat_map(columns: &[(u64, Vec<f64>)], darkest: f64) -> Markup {
    let rows =
        columns.iter().map(|column| column.1.len()).fold(1, usize::max).min(Opcode::ALL.len())
            as i32;
    let first = columns.first().map_or(0, |column| column.0);
    let last = columns.last().map_or(0, |column| column.0);
    let end = last + ((last - first) / columns.len().max(1) as u64).max(1);
    svg((1060, 50 + 14 * rows as u32), |area| {
        let mut chart =
            frame(area).build_cartesian_2d(first..end, (0..rows - 1).into_segmented())?;
        let name = |row: &SegmentValue<i32>| match row {
            SegmentValue::CenterOf(row) => Opcode::ALL[(rows - 1 - row) as usize].to_string(),
            _ => String::new(),
        };
        (chart.configure_mesh().disable_mesh().y_labels(rows as usize))
            .axis_style(GRID)
            .label_style(("sans-serif", 14, &INK))
            .y_label_formatter(&name)
            .x_desc("Generation")
            .draw()?;
        let ends = columns.iter().skip(1).map(|column| column.0).chain([end]);
        for ((start, shares), end) in columns.iter().zip(ends) {
            let cell = |(row, share): (i32, &f64)| {
                let corners =
                    [(*start, SegmentValue::Exact(row)), (end, SegmentValue::Exact(row + 1))];
                let depth = (share / darkest * 100.0).round() / 100.0;
                (depth > 0.0).then(|| Rectangle::new(corners, PALETTE[0].mix(depth).filled()))
            };
            chart.draw_series((0..rows).rev().zip(shares).filter_map(cell))?;
        }
        Ok(())
    })
}

fn frame<'a, 'b, 'c>(
    area: &'a DrawingArea<SVGBackend<'c>, Shift>,
) -> ChartBuilder<'a, 'b, SVGBackend<'c>> {
    let mut builder = ChartBuilder::on(area);
    builder.margin_top(10).margin_right(22).x_label_area_size(38).y_label_area_size(66);
    builder
}

fn svg(size: (u32, u32), draw: impl FnOnce(&DrawingArea<SVGBackend, Shift>) -> Drawn) -> Markup {
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    draw(&area).and_then(|()| area.present()).expect("drawing into a string cannot fail");
    drop(area);
    PreEscaped(svg)
}

fn number(value: f64) -> String {
    match value.abs() {
        1e6.. => format!("{value:.1e}"),
        _ => ((value * 100.0).round() / 100.0 + 0.0).to_string(),
    }
}
