//! Makes a player an engine that Go programs can drive.

use std::collections::VecDeque;
use std::io::{self, BufRead, Write};

use lithos_machine::random::derive;

use super::handicap::{fixed_points, most_stones};
use super::syntax::{
    BadVertex, column_letter, parse_colour, parse_int, parse_vertex, read_line, vertex_text,
};
use crate::go::arena::{BuiltIn, Player, score_text};
use crate::go::{Colour, Game, Point, Side};

const COMMANDS: [&str; 21] = [
    "protocol_version",
    "name",
    "version",
    "known_command",
    "list_commands",
    "quit",
    "boardsize",
    "clear_board",
    "komi",
    "fixed_handicap",
    "place_free_handicap",
    "set_free_handicap",
    "time_settings",
    "time_left",
    "play",
    "genmove",
    "undo",
    "showboard",
    "final_score",
    "is_legal",
    "captures",
];
/// How many moves can be taken back.
const MAX_UNDO: usize = 10_000;

const SYNTAX_ERROR: &str = "syntax error";
const ILLEGAL_MOVE: &str = "illegal move";
const NOT_EMPTY: &str = "board not empty";
const BAD_COUNT: &str = "invalid number of stones";
const BAD_VERTICES: &str = "bad vertex list";

/// The text of a success or of a failure.
type Answer = Result<String, &'static str>;

/// A player, and the game that a controller is leading it through.
pub struct Server<'e> {
    player: Player<'e>,
    /// The key of the game, which changes with each new board so that games can differ.
    key: u64,
    game: Game,
    earlier: VecDeque<Game>,
    komi: f32,
}

impl<'e> Server<'e> {
    /// The player must [fit](Player::fits) the board.
    pub fn new(player: Player<'e>, side: Side, seed: u64) -> Self {
        Self { player, key: seed, game: Game::new(side), earlier: VecDeque::new(), komi: 0.0 }
    }

    /// Answers commands until `quit` or the end of the input.
    pub fn serve(&mut self, mut input: impl BufRead, mut output: impl Write) -> io::Result<()> {
        while let Some(line) = read_line(&mut input)? {
            if line.is_cut {
                input.skip_until(b'\n')?;
            }
            let (command, is_whole) = match line.text.split_once('#') {
                Some((command, _comment)) => (command, true),
                None => (line.text.as_str(), !line.is_cut),
            };
            let words: Vec<_> = command.split_ascii_whitespace().collect();
            let (id, words) = match words.split_first() {
                Some((id, rest)) if parse_int(id).is_some() => (*id, rest),
                None if is_whole => continue,
                _ => ("", &words[..]),
            };
            let answer = if is_whole { self.answer(words) } else { Err("line too long") };
            match &answer {
                Ok(text) => write!(output, "={id} {text}\n\n")?,
                Err(text) => write!(output, "?{id} {text}\n\n")?,
            }
            output.flush()?;
            if answer.is_ok() && words == ["quit"] {
                break;
            }
        }
        Ok(())
    }

    fn answer(&mut self, words: &[&str]) -> Answer {
        let colour = |word| parse_colour(word).ok_or(SYNTAX_ERROR);
        let number = |word| parse_int(word).map(|number| number as usize).ok_or(SYNTAX_ERROR);
        match *words {
            ["protocol_version"] => return Ok("2".into()),
            ["name"] => return Ok("Lithos".into()),
            ["version"] => return Ok(env!("CARGO_PKG_VERSION").into()),
            ["known_command", name] => return Ok(COMMANDS.contains(&name).to_string()),
            ["list_commands"] => return Ok(COMMANDS.join("\n")),
            ["showboard"] => return Ok(picture(&self.game)),
            ["captures", who] => return Ok(self.game.captures(colour(who)?).to_string()),
            ["final_score"] if !self.game.board().is_settled(self.game.both_passed()) => {
                return Err("cannot score");
            }
            ["final_score"] => {
                let [black, white] = self.game.board().score();
                return Ok(score_text((black - white) as f32 - self.komi));
            }
            ["is_legal", who, vertex] => {
                let (colour, choice) = (colour(who)?, self.vertex(vertex)?);
                return Ok(u8::from(self.game.clone().make(colour, choice).is_ok()).to_string());
            }
            ["genmove", who] => {
                let colour = colour(who)?;
                let choice = self.player.choose(&mut self.game, colour, self.key);
                self.make(colour, choice)?;
                return Ok(vertex_text(choice, self.side()));
            }
            ["play", who, vertex] => self.make(colour(who)?, self.vertex(vertex)?)?,
            ["undo"] => self.game = self.earlier.pop_back().ok_or("cannot undo")?,
            ["boardsize", size] => {
                let side = Side::new(number(size)?);
                self.clear(side.filter(|&side| self.player.fits(side)).ok_or("unacceptable size")?);
            }
            ["clear_board"] => self.clear(self.side()),
            ["komi", points] => {
                let komi = points.parse().ok().filter(|komi: &f32| komi.is_finite());
                self.komi = komi.ok_or(SYNTAX_ERROR)?;
            }
            ["fixed_handicap", count] => {
                return self.place_handicap(number(count)?, most_stones(self.side()));
            }
            ["place_free_handicap", count] => {
                return self.place_handicap(number(count)?, self.side().points().len() - 1);
            }
            ["set_free_handicap", ref vertices @ ..] if !vertices.is_empty() => {
                self.set_handicap(vertices)?
            }
            // A genome takes no thought for the clock, and moves within its Max Time.
            ["time_settings", main, period, stones] => {
                [main, period, stones].into_iter().try_for_each(|word| number(word).map(drop))?
            }
            ["time_left", who, seconds, stones] => {
                _ = (colour(who)?, number(seconds)?, number(stones)?)
            }
            ["quit"] => {}
            [name, ..] if COMMANDS.contains(&name) => return Err(SYNTAX_ERROR),
            _ => return Err("unknown command"),
        }
        Ok(String::new())
    }

    fn side(&self) -> Side {
        self.game.board().side()
    }

    fn vertex(&self, word: &str) -> Result<Option<Point>, &'static str> {
        parse_vertex(word, self.side()).map_err(|error| match error {
            BadVertex::Syntax => SYNTAX_ERROR,
            BadVertex::OffBoard => ILLEGAL_MOVE,
        })
    }

    fn make(&mut self, colour: Colour, choice: Option<Point>) -> Result<(), &'static str> {
        let before = self.game.clone();
        self.game.make(colour, choice).map_err(|_| ILLEGAL_MOVE)?;
        if self.earlier.len() == MAX_UNDO {
            self.earlier.pop_front();
        }
        self.earlier.push_back(before);
        Ok(())
    }

    /// The game for a handicap to be placed in. The stones start it, so they cannot be taken back.
    fn blank_game(&self) -> Result<Game, &'static str> {
        let is_empty = self.game.board().empty() == self.side().points();
        is_empty.then(|| Game::new(self.side())).ok_or(NOT_EMPTY)
    }

    /// Places stones on the fixed points as far as those go, and then at random. The protocol lets it
    /// stop short, as it does when only its own eyes are left.
    fn place_handicap(&mut self, count: usize, most: usize) -> Answer {
        let (mut game, side) = (self.blank_game()?, self.side());
        if !(2..=most).contains(&count) {
            return Err(BAD_COUNT);
        }
        let mut fixed = fixed_points(side, count.min(most_stones(side))).into_iter();
        let (mut random, mut names) = (Player::built_in(BuiltIn::Random), Vec::new());
        for stone in 0..count {
            let key = derive(self.key, stone as u64);
            let next = fixed.next().or_else(|| random.choose(&mut game, Colour::Black, key));
            let Some(point) = next else { break };
            game.place_handicap(point).expect("the point is empty, and so is another");
            names.push(vertex_text(Some(point), side));
        }
        (self.game, self.earlier) = (game, VecDeque::new());
        Ok(names.join(" "))
    }

    fn set_handicap(&mut self, vertices: &[&str]) -> Result<(), &'static str> {
        let mut game = self.blank_game()?;
        for vertex in vertices {
            let point = match parse_vertex(vertex, self.side()) {
                Ok(Some(point)) if vertices.len() >= 2 => point,
                Err(BadVertex::Syntax) => return Err(SYNTAX_ERROR),
                _ => return Err(BAD_VERTICES),
            };
            game.place_handicap(point).map_err(|_| BAD_VERTICES)?;
        }
        (self.game, self.earlier) = (game, VecDeque::new());
        Ok(())
    }

    fn clear(&mut self, side: Side) {
        self.key = self.key.wrapping_add(u64::from(self.game.moves() > 0));
        self.game = Game::new(side);
        self.earlier.clear();
    }
}

/// The board as text. It has no empty line, which would end the response.
fn picture(game: &Game) -> String {
    let board = game.board();
    let side = board.side().get();
    let columns: String = (0..side).flat_map(|x| [' ', column_letter(x)]).collect();
    let mut text = format!("\n  {columns}");
    for point in board.side().points().iter() {
        let row = side - point.y();
        if point.x() == 0 {
            text += &format!("\n{row:2}");
        }
        text += match Colour::BOTH.map(|colour| board.stones(colour).contains(point)) {
            [true, _] => " X",
            [_, true] => " O",
            _ => " .",
        };
        if point.x() == side - 1 {
            text += &format!(" {row}");
        }
    }
    let [black, white] = Colour::BOTH.map(|colour| game.captures(colour));
    text + &format!("\n  {columns}\nCaptured by Black (X): {black}, by White (O): {white}")
}
