//! Reads a world from the picture that [`argus_runtime::Picture`] draws.

use argus_runtime::{Bone, Cell, Door, Heading, Size, Start, Wall, World};
use text::excerpt;
use toml::Spanned;

use crate::document::Parsed;
use crate::{Diagnostic, Source, Span};

/// A cell is four characters, and then its east side.
const CELL_WIDTH: usize = 5;
const DOGS: [char; 4] = ['^', '>', 'v', '<'];

/// What is wrong, at an index among the picture's lines.
type Flaw = (usize, String);

/// The size, the walls, and as much of the start as the picture shows.
pub(crate) fn read(picture: &Spanned<String>, source: &Source) -> Parsed<Start> {
    let lines: Vec<&str> = picture.get_ref().lines().map(str::trim_end).collect();
    start(&lines).map_err(|(index, message)| {
        let whole = Span::new(picture.span().start, picture.span().end);
        // TOML drops a line ending that comes right after the opening quotes.
        let is_dropped =
            source.slice(whole).trim_start_matches(['"', '\'']).starts_with(['\r', '\n']);
        let line = source.line_of(whole.start) + u32::from(is_dropped) + index as u32;
        let line = source.line_span(line.min(source.line_of(whole.end)));
        let span = Span::new(line.start, line.start + source.slice(line).trim_end().len());
        Diagnostic::error(span, message).into()
    })
}

fn start(lines: &[&str]) -> Result<Start, Flaw> {
    let find = |test: fn(&&str) -> bool| lines.iter().position(test);
    if let Some(index) = find(|line| line.contains('\t')) {
        return Err((index, "a picture is lined up with spaces, not tabs".into()));
    } else if let Some(index) = find(|line| line.contains("(part of")) {
        return Err((index, "this picture shows only a part of its world".into()));
    }
    let is_border = |line: &&str| line.trim_start().starts_with("+-");
    let top =
        find(is_border).ok_or((0, "a picture starts with its top wall, `+----`".to_owned()))?;
    let bottom = lines.iter().rposition(is_border).expect("the top is one");
    let margin = lines[top].chars().take_while(|&c| c != '+').count();
    let rows: Vec<Vec<char>> =
        lines[top..=bottom].iter().map(|line| line.chars().skip(margin).collect()).collect();

    let columns = rows[0].len();
    if columns % CELL_WIDTH != 1 {
        return Err((top, "each cell is four characters wide, with one more between cells".into()));
    } else if rows.len().is_multiple_of(2) {
        return Err((bottom, "each row of cells is followed by a line for its walls".into()));
    } else if let Some(row) = rows.iter().position(|row| row.len() != columns) {
        return Err((top + row, "this line does not end below the end of the top wall".into()));
    }
    let size = Size::new((columns / CELL_WIDTH) as u64, (rows.len() / 2) as u64)
        .map_err(|error| (top, error.to_string()))?;
    let bare = World::new(size, []).expect("no walls to refuse");
    let mut start = Start { size: Some(size), ..Start::default() };
    for cell in size.cells() {
        let (row, left) = (usize::from(cell.y) * 2 - 1, usize::from(cell.x - 1) * CELL_WIDTH);
        let (inner, right) = (left + 1..left + CELL_WIDTH, left + CELL_WIDTH);
        for (side, row, range) in [
            (Heading::North, row - 1, inner.clone()),
            (Heading::West, row, left..left + 1),
            (Heading::East, row, right..right + 1),
            (Heading::South, row + 1, inner.clone()),
        ] {
            add_side(&mut start, &bare, Wall { cell, side }, &rows[row][range])
                .map_err(|message| (top + row, message))?;
        }
        (rows[row][inner].iter().try_for_each(|&mark| add_mark(&mut start, cell, mark)))
            .map_err(|message| (top + row, message))?;
    }

    for (index, line) in lines.iter().enumerate().filter(|(n, _)| !(top..=bottom).contains(n)) {
        let is_labels = line.chars().all(|c| c.is_ascii_digit() || "x= ".contains(c));
        if !is_labels && !line.trim_start().starts_with("Argus is at") {
            return Err((index, "this line is outside the world's wall".into()));
        }
        // Only the sentence below a picture tells a held bone from one at the dog's feet.
        if line.contains("he holds the bone") {
            start.bone = Some(Bone::Held);
        }
    }
    Ok(start)
}

fn add_side(start: &mut Start, bare: &World, wall: Wall, marks: &[char]) -> Result<(), String> {
    let Wall { cell, side } = wall;
    let place = || format!("the {side} side of ({cell})");
    match (bare.has_door(cell, side), marks) {
        (true, ['‖' | '#']) => start.door = Some(Door::Shut),
        (true, [':']) => start.door = Some(Door::Open),
        (true, _) => {
            return Err(format!("{} is the door: `‖` or `#` if shut, `:` if open", place()));
        }
        (false, ['|'] | ['-', '-', '-', '-']) if bare.has_wall(cell, side) => {}
        (false, ['|'] | ['-', '-', '-', '-']) => start.walls.push(wall),
        (false, [' '] | [' ', ' ', ' ', ' ']) if bare.has_wall(cell, side) => {
            return Err(format!(
                "{} needs a wall: every world has its edge and the house",
                place()
            ));
        }
        (false, [' '] | [' ', ' ', ' ', ' ']) => {}
        (false, _) => {
            let (found, wall) =
                (String::from_iter(marks), if marks.len() == 1 { "|" } else { "----" });
            return Err(format!("{} is `{wall}` or blank, not `{}`", place(), excerpt(&found)));
        }
    }
    Ok(())
}

fn add_mark(start: &mut Start, cell: Cell, mark: char) -> Result<(), String> {
    match (mark, DOGS.iter().position(|&dog| dog == mark)) {
        // An X marks a crash.
        (' ' | 'X', _) => {}
        ('o', _) if start.bone.is_some() => return Err("there is a second bone".into()),
        ('o', _) => start.bone = Some(Bone::At(cell)),
        (_, Some(_)) if start.at.is_some() => return Err("there is a second Argus".into()),
        (_, Some(heading)) => (start.at, start.facing) = (Some(cell), Some(Heading::ALL[heading])),
        _ => {
            let found = mark.escape_debug();
            return Err(format!(
                "({cell}) can hold Argus (^ > v <) or the bone (o), not `{found}`"
            ));
        }
    }
    Ok(())
}
