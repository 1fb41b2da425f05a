//! Fits the weights of a formula's terms, and measures its errors.
//!
//! A number is fitted by least squares, and classes by linear discriminant analysis.

use lithos_machine::Opcode;

use super::lanes::{self, Lanes, dot, vectorised};

/// A genome answers with the top of its stack and with its variables.
pub const MAX_TERMS: usize = 9;
/// A term is dropped if the terms before it explain all but this share of its variance.
const REDUNDANT: f64 = 1e-4;
/// The share of a term's variance that is added to its variance within classes, which may be 0.
const SHRINKAGE: f64 = 0.01;
/// Below any score that a class has.
const NEVER: f32 = -1e30;

/// One target over some rows.
pub enum Goal {
    /// In standard deviations from the mean of the training rows.
    Number { values: Vec<Lanes>, mean: f64 },
    /// For each class: 1 in its rows and 0 in the others, and how many rows it has.
    Classes(Vec<(Vec<Lanes>, usize)>),
}

/// What a formula should give on some rows.
pub struct Goals {
    pub rows: usize,
    pub targets: Vec<Goal>,
    /// 1 in each lane that has a row.
    pub present: Vec<Lanes>,
}

/// An offset, and a weight for each term's distance from its mean.
#[derive(Debug, Clone, Copy, Default)]
pub struct Score {
    pub offset: f64,
    pub weights: [f64; MAX_TERMS],
}

/// The weights of one formula. It keeps its buffers for the next.
#[derive(Default)]
pub struct Fit {
    pub means: [f32; MAX_TERMS],
    /// One for each target that is a number, and one for each class of the others.
    pub scores: Vec<Score>,
    /// The terms that vary, by their place among all the terms.
    varying: Vec<usize>,
    /// Those terms less their means, one after another.
    centred: Vec<Lanes>,
}

type Matrix = [[f64; MAX_TERMS]; MAX_TERMS];

impl Fit {
    /// Fits `goals` from the floats in `terms`, and gives the errors in each lane.
    /// There are none if a term is not finite.
    pub fn fit<'a>(
        &mut self,
        terms: impl Iterator<Item = &'a [i32]>,
        goals: &Goals,
    ) -> Option<Lanes> {
        vectorised(
            #[inline(always)]
            || {
                let products = self.centre(terms, goals)?;
                self.scores.clear();
                for goal in &goals.targets {
                    match goal {
                        Goal::Number { values, mean } => self.fit_number(&products, values, *mean),
                        Goal::Classes(classes) => self.fit_classes(products, classes, goals.rows),
                    }
                }
                self.measure(goals)
            },
        )
    }

    /// The errors in each lane that the last fit has on other rows.
    pub fn errors_on(&mut self, terms: &[&[i32]], goals: &Goals) -> Option<Lanes> {
        let height = goals.present.len();
        self.centred.resize(self.centred.len().max(MAX_TERMS * height), Lanes::ZERO);
        vectorised(
            #[inline(always)]
            || {
                for (&term, centred) in self.varying.iter().zip(self.centred.chunks_mut(height)) {
                    lanes::subtract(terms[term], self.means[term], centred);
                }
                self.measure(goals)
            },
        )
    }

    /// Centres the terms that vary, and gives the lower triangle of the sums of their products.
    #[inline(always)]
    fn centre<'a>(
        &mut self,
        terms: impl Iterator<Item = &'a [i32]>,
        goals: &Goals,
    ) -> Option<Matrix> {
        let (height, mut products) = (goals.present.len(), Matrix::default());
        self.centred.resize(self.centred.len().max(MAX_TERMS * height), Lanes::ZERO);
        self.varying.clear();
        for (term, words) in terms.enumerate() {
            let place = self.varying.len();
            let (earlier, rest) = self.centred.split_at_mut(place * height);
            let centred = &mut rest[..height];
            self.means[term] = lanes::mean(words);
            lanes::subtract(words, self.means[term], centred);
            let squares = dot(centred, centred);
            if !squares.is_finite() {
                return None;
            }
            // What varies by less than this is rounding error, as in `x / y * y - x + 1`.
            let least = f64::from(self.means[term]) * 1e-5;
            if squares > (least * least).max(1e-30) * goals.rows as f64 {
                for (product, other) in products[place].iter_mut().zip(earlier.chunks(height)) {
                    *product = dot(centred, other);
                }
                products[place][place] = squares;
                self.varying.push(term);
            }
        }
        Some(products)
    }

    /// The sum of the products of `column` with each term that varies.
    #[inline(always)]
    fn moments(&self, column: &[Lanes]) -> [f64; MAX_TERMS] {
        let mut moments = [0.0; MAX_TERMS];
        for (moment, term) in
            moments.iter_mut().zip(self.centred.chunks(column.len())).take(self.varying.len())
        {
            *moment = dot(term, column);
        }
        moments
    }

    #[inline(always)]
    fn fit_number(&mut self, products: &Matrix, values: &[Lanes], mean: f64) {
        let weights = Factors::new(products, self.varying.len()).solve(self.moments(values));
        self.push(mean, weights);
    }

    #[inline(always)]
    fn fit_classes(&mut self, mut within: Matrix, classes: &[(Vec<Lanes>, usize)], rows: usize) {
        let (count, first) = (self.varying.len(), self.scores.len());
        (0..count).for_each(|term| within[term][term] *= 1.0 + SHRINKAGE);
        // Until the weights are known, their place holds the class's mean.
        for (members, size) in classes {
            let sums = self.moments(members);
            let centre = sums.map(|sum| sum / (*size).max(1) as f64);
            for term in 0..count {
                (0..=term).for_each(|other| within[term][other] -= sums[term] * centre[other]);
            }
            self.scores.push(Score { offset: 0.0, weights: centre });
        }
        let factors = Factors::new(&within, count);
        for (_, size) in classes {
            let centre = self.scores.remove(first).weights;
            let weights = factors.solve(centre.map(|mean| mean * rows as f64));
            let distance: f64 =
                weights.iter().zip(centre).map(|(weight, mean)| weight * mean).sum();
            let prior = Opcode::FLog.on_float(*size as f32 / rows as f32);
            self.push(f64::from(prior) - distance / 2.0, weights);
        }
    }

    /// Adds a score from the weights of the terms that vary.
    #[inline(always)]
    fn push(&mut self, offset: f64, varying_weights: [f64; MAX_TERMS]) {
        let mut weights = [0.0; MAX_TERMS];
        self.varying.iter().zip(varying_weights).for_each(|(&term, weight)| weights[term] = weight);
        self.scores.push(Score { offset, weights });
    }

    #[inline(always)]
    fn measure(&self, goals: &Goals) -> Option<Lanes> {
        let (mut errors, mut scores) = (Lanes::ZERO, &self.scores[..]);
        for goal in &goals.targets {
            let count = if let Goal::Classes(classes) = goal { classes.len() } else { 1 };
            let own = scores.split_off(..count)?;
            errors = errors.plus(&match goal {
                Goal::Number { values, .. } => self.squared_errors(&own[0], values, &goals.present),
                Goal::Classes(classes) => self.margin_errors(own, classes, &goals.present),
            });
        }
        errors.sum().is_finite().then_some(errors)
    }

    #[inline(always)]
    fn squared_errors(&self, score: &Score, values: &[Lanes], present: &[Lanes]) -> Lanes {
        let (score, mut total) = (self.narrowed(score), Lanes::ZERO);
        for row in 0..values.len() {
            let errors = self.value(&score, row, values.len()).zip(&values[row], |a, b| a - b);
            total = total.plus_product(&errors, &errors.zip(&present[row], |a, b| a * b));
        }
        total
    }

    /// A row's error falls smoothly toward 0 as its own class's score pulls ahead of the next best.
    #[inline(always)]
    fn margin_errors(
        &self,
        scores: &[Score],
        classes: &[(Vec<Lanes>, usize)],
        present: &[Lanes],
    ) -> Lanes {
        let scores: Vec<_> = scores.iter().map(|score| self.narrowed(score)).collect();
        let mut total = Lanes::ZERO;
        for row in 0..present.len() {
            let (mut own, mut rival) = (Lanes::ZERO, Lanes::ZERO.map(|_| NEVER));
            for (score, (members, _)) in scores.iter().zip(classes) {
                let value = self.value(score, row, present.len());
                own = own.plus_product(&value, &members[row]);
                let others = value.zip(&members[row], |value, member| value + member * NEVER);
                rival = rival.zip(&others, |a, b| if a > b { a } else { b });
            }
            let margins = own.zip(&rival, |own, rival| (own - rival).clamp(-8.0, 1000.0));
            let errors = margins.map(|margin| ((margin * margin + 2.0).sqrt() - margin) * 0.5);
            total = total.plus_product(&errors, &present[row]);
        }
        total
    }

    /// A score's offset, and the weights of the terms that vary, as floats.
    #[inline(always)]
    fn narrowed(&self, score: &Score) -> (f32, [f32; MAX_TERMS]) {
        let mut weights = [0.0; MAX_TERMS];
        weights
            .iter_mut()
            .zip(&self.varying)
            .for_each(|(weight, &term)| *weight = score.weights[term] as f32);
        (score.offset as f32, weights)
    }

    #[inline(always)]
    fn value(
        &self,
        (offset, weights): &(f32, [f32; MAX_TERMS]),
        row: usize,
        height: usize,
    ) -> Lanes {
        let mut value = Lanes::ZERO.map(|_| *offset);
        for (term, &weight) in weights.iter().enumerate().take(self.varying.len()) {
            value = value.zip(&self.centred[term * height + row], |sum, term| sum + weight * term);
        }
        value
    }
}

/// A symmetric matrix as L D Lᵀ, with L's diagonal all ones.
struct Factors {
    lower: Matrix,
    /// The inverse of D, and 0 for a redundant term.
    inverse: [f64; MAX_TERMS],
    size: usize,
}

impl Factors {
    /// Reads only the lower triangle of `matrix`.
    fn new(matrix: &Matrix, size: usize) -> Self {
        let (mut lower, mut inverse) = (Matrix::default(), [0.0; MAX_TERMS]);
        for row in 0..size {
            // This row of L D.
            let mut scaled = [0.0; MAX_TERMS];
            for column in 0..=row {
                let known: f64 = (0..column).map(|k| scaled[k] * lower[column][k]).sum();
                scaled[column] = matrix[row][column] - known;
                lower[row][column] = scaled[column] * inverse[column];
            }
            if scaled[row] > matrix[row][row] * REDUNDANT {
                inverse[row] = 1.0 / scaled[row];
            }
        }
        Self { lower, inverse, size }
    }

    fn solve(&self, mut vector: [f64; MAX_TERMS]) -> [f64; MAX_TERMS] {
        for row in 0..self.size {
            vector[row] -= (0..row).map(|k| self.lower[row][k] * vector[k]).sum::<f64>();
        }
        for row in (0..self.size).rev() {
            let known: f64 = (row + 1..self.size).map(|k| self.lower[k][row] * vector[k]).sum();
            vector[row] = vector[row] * self.inverse[row] - known;
        }
        vector
    }
}
