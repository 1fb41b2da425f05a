//! Go's part of the report: games against the built-in players, and games to step through.

use lithos_evolve::{Champion, Figure};
use lithos_machine::engine::Engine;

use super::Colour;
use super::arena::{BuiltIn, Match, Player, Record, Rules, Seat};
use super::replay::replay;

impl Rules {
    /// The seed is fixed, so that all champions have the same luck.
    fn contest(self) -> Match {
        Match { side: self.side, max_moves: self.max_moves, seed: 0 }
    }

    /// The games of the loaded genome at `index` against `opponent`, each with the genome's colour.
    fn games_against(
        self,
        opponent: BuiltIn,
        engine: &Engine,
        index: usize,
        games: usize,
    ) -> impl Iterator<Item = (Record, Colour)> {
        let mut seats =
            [Player::genome(self.style, engine, index), Player::built_in(opponent)].map(Seat::Own);
        (0..games).map(move |game| (self.contest().game(&mut seats, game), Match::colours(game)[0]))
    }

    pub(super) fn wins_against(
        self,
        opponent: BuiltIn,
        engine: &Engine,
        index: usize,
        games: usize,
    ) -> u64 {
        let games = self.games_against(opponent, engine, index, games);
        games.filter(|(record, colour)| record.winner() == Some(*colour)).count() as u64
    }

    /// The champion's logged game, and its best of `games` against the stronger built-in player.
    pub(super) fn replays(self, champion: &Champion, games: usize) -> Vec<Figure> {
        let engine = champion.engine();
        let [mut black, mut white] =
            [0, 1].map(|index| Seat::Own(Player::genome(self.style, engine, index)));
        let logged = self.contest().game_with_key([&mut black, &mut white], champion.outcome.key);
        let mut figures = vec![figure("Against the runner-up".into(), &logged, Colour::Black)];

        let lead = |(record, colour): &(Record, Colour)| {
            record.score[*colour as usize] - record.score[colour.other() as usize]
        };
        let opponent = BuiltIn::MostLiberties;
        let best = self.games_against(opponent, engine, 0, games).max_by_key(lead);
        let title = format!("Best of {games} against {opponent}");
        figures.extend(best.map(|(record, colour)| figure(title, &record, colour)));
        figures
    }
}

fn figure(title: String, record: &Record, champion: Colour) -> Figure {
    let ([black, white], result) = (record.score, record.result());
    let note = format!("The champion is {champion}. Points: {black} to {white}, {result}.");
    Figure { title, note, content: replay(record) }
}
