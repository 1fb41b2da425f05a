//! The classic task: the genome reads the raw board and computes the coordinates of its move.

use super::arena::{BuiltIn, Rules, Style};
use super::sample::Positions;
use super::{Board, Colour, IllegalMove, Point, Side};
use lithos_evolve::simplify::{Sampling, Simplified, simplify};
use lithos_evolve::{Champion, Figure, Format, Task, Trial};
use lithos_machine::Genome;
use lithos_machine::engine::Engine;
use lithos_machine::engine::Input;
use lithos_machine::interpret::Output;
use lithos_machine::random::derive;

/// Words of input after the board.
const EXTRA_WORDS: usize = 22;
const LONGEST_INPUT: usize = 19 * 19 + EXTRA_WORDS;

/// Games of Go between two genomes. Seat 0 is Black.
#[derive(Debug, Clone, Copy)]
pub struct Go {
    /// The board.
    pub side: Side,
    /// The longest game, passes counted.
    pub max_moves: u32,
}

impl Go {
    fn rules(&self) -> Rules {
        Rules { style: Style::Classic, side: self.side, max_moves: self.max_moves }
    }

    /// Plays the trial's game and gives its final position.
    pub fn play_out(&self, trial: &mut Trial) -> Board {
        let mut game = Game::new(self.side);
        while !game.is_over(self.max_moves) {
            let seat = game.moves() as usize % 2;
            let (colour, key) = (Colour::BOTH[seat], derive(trial.key, game.moves().into()));
            let choice = game.ask(colour, |input| trial.run(seat, input, key));
            if choice.is_none_or(|point| game.play(colour, point).is_err()) {
                game.pass(colour);
            }
        }
        game.board
    }
}

impl Task for Go {
    fn format(&self) -> Format {
        Format::Game
    }

    fn input_words(&self) -> usize {
        self.side.get().pow(2) + EXTRA_WORDS
    }

    fn play(&self, trial: &mut Trial) -> [i64; 2] {
        self.play_out(trial).score()
    }

    fn picture(&self, trial: &mut Trial) -> String {
        self.play_out(trial).side_by_side()
    }

    fn figures(&self, champion: &Champion, games: usize) -> Vec<Figure> {
        self.rules().replays(champion, games)
    }

    fn opponents(&self) -> Vec<&'static str> {
        BuiltIn::ALL.map(BuiltIn::name).into()
    }

    fn wins_against(&self, opponent: usize, engine: &Engine, index: usize, games: usize) -> u64 {
        self.rules().wins_against(BuiltIn::ALL[opponent], engine, index, games)
    }

    fn simplify(&self, genome: &Genome, sampling: Sampling, engine: &mut Engine) -> Simplified {
        simplify(genome, &Positions { rules: self.rules(), sampling }, engine)
    }
}

/// A position with as much of its history as a genome is shown.
#[derive(Clone)]
pub struct Game {
    board: Board,
    /// Each colour's input, kept up to date so that a move need not build it.
    views: [[i32; LONGEST_INPUT]; 2],
    last_moves: [Option<Point>; 2],
    captures: [u32; 2],
    moves: u32,
    passes_in_a_row: u32,
}

impl Game {
    /// A game with no move made.
    pub fn new(side: Side) -> Self {
        Self {
            board: Board::new(side),
            views: [[0; LONGEST_INPUT]; 2],
            last_moves: [None; 2],
            captures: [0; 2],
            moves: 0,
            passes_in_a_row: 0,
        }
    }

    /// The position.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Moves so far, passes counted.
    pub fn moves(&self) -> u32 {
        self.moves
    }

    /// How many stones `colour` has captured.
    pub fn captures(&self, colour: Colour) -> u32 {
        self.captures[colour as usize]
    }

    /// Where `colour` last played, unless it passed or has not moved.
    pub fn last_move(&self, colour: Colour) -> Option<Point> {
        self.last_moves[colour as usize]
    }

    /// Whose turn it is, if the colours have alternated.
    pub fn turn(&self) -> Colour {
        Colour::BOTH[self.moves as usize % 2]
    }

    /// Whether the last two moves were passes.
    pub fn both_passed(&self) -> bool {
        self.passes_in_a_row >= 2
    }

    /// Whether both players have passed, or `max_moves` have been made.
    pub fn is_over(&self, max_moves: u32) -> bool {
        self.both_passed() || self.moves >= max_moves
    }

    /// Places a black stone that counts as no move.
    pub fn place_handicap(&mut self, point: Point) -> Result<(), IllegalMove> {
        self.board.play(Colour::Black, point)?;
        self.show(Colour::Black, point, 1);
        Ok(())
    }

    /// Shows `genome` the game as `colour` sees it, and gives the point it names, if on the board.
    #[inline]
    pub fn ask(&mut self, colour: Colour, genome: impl FnOnce(Input) -> Output) -> Option<Point> {
        let (own, other) = (colour as usize, colour.other() as usize);
        let side = self.board.side();
        let last = self.last_moves.map(|at| at.map_or([-1; 2], |at| [at.x(), at.y()].map(word)));
        let history = [
            last[other][0],
            last[other][1],
            last[own][0],
            last[own][1],
            self.captures[own] as i32,
            self.captures[other] as i32,
            self.moves as i32,
            word(own),
            word(side.get()),
        ];
        let area = side.get().pow(2);
        let view = &mut self.views[own][..area + EXTRA_WORDS];
        view[area..][..history.len()].copy_from_slice(&history);

        // The history, then the stones as bits down to the last of them, which is seldom far.
        let (mut identity, mut length) = ([0; 33], history.len());
        identity[..length].copy_from_slice(&history);
        let [black, white] = Colour::BOTH.map(|colour| self.board.stones(colour).0);
        for (nth, (black, white)) in black.into_iter().zip(white).enumerate() {
            let start = history.len() + 4 * nth;
            let halves = [black, black >> 32, white, white >> 32].map(|half| half as i32);
            identity[start..start + 4].copy_from_slice(&halves);
            length = if black | white == 0 { length } else { start + 4 };
        }

        let output = genome(Input::with_identity(view, &identity[..length]));
        side.point(output.top, output.second)
    }

    /// Places a stone. An illegal move changes nothing.
    #[inline]
    pub fn play(&mut self, colour: Colour, point: Point) -> Result<(), IllegalMove> {
        let captured = self.board.play(colour, point)?;
        self.show(colour, point, 1);
        for point in captured.iter() {
            self.show(colour, point, 0);
            self.captures[colour as usize] += 1;
        }
        self.passes_in_a_row = 0;
        self.end_move(colour, Some(point));
        Ok(())
    }

    /// Makes a move that places no stone.
    #[inline]
    pub fn pass(&mut self, colour: Colour) {
        self.board.pass();
        self.passes_in_a_row += 1;
        self.end_move(colour, None);
    }

    /// Places a stone, or passes for `None`. An illegal move changes nothing.
    #[inline]
    pub fn make(&mut self, colour: Colour, choice: Option<Point>) -> Result<(), IllegalMove> {
        match choice {
            Some(point) => self.play(colour, point)?,
            None => self.pass(colour),
        }
        Ok(())
    }

    #[inline]
    fn end_move(&mut self, colour: Colour, point: Option<Point>) {
        self.last_moves[colour as usize] = point;
        self.moves += 1;
    }

    /// Writes `stone` in the view of `colour`, and its opposite in the other.
    #[inline]
    fn show(&mut self, colour: Colour, point: Point, stone: i32) {
        let address = point.y() * self.board.side().get() + point.x();
        self.views[colour as usize][address] = stone;
        self.views[colour.other() as usize][address] = -stone;
    }
}

fn word(small: usize) -> i32 {
    small as i32
}
