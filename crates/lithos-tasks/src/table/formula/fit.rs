//! Fits the weights of a formula's terms, and measures its errors.
//!
//! A number is fitted by least squares, and classes by linear discriminant analysis.

use lithos_machine::Opcode;
use lithos_machine::engine::Answers;
use pulp::{Arch, Simd, WithSimd};

use super::lanes::{Lanes, Vectors};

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
    /// The same as floats, with a weight for each term that varies.
    narrowed: Vec<(f32, [f32; MAX_TERMS])>,
    /// The terms that vary, by their place among all the terms.
    varying: Vec<usize>,
    /// Those terms less their means, one after another.
    centred: Vec<Lanes>,
}

type Matrix = [[f64; MAX_TERMS]; MAX_TERMS];

/// One call of [`Fit::fit`] or [`Fit::errors_on`].
struct Job<'a> {
    fit: &'a mut Fit,
    answers: &'a Answers,
    /// How many terms to fit, unless the last fit is to be kept.
    terms: Option<usize>,
    goals: &'a Goals,
}

impl WithSimd for Job<'_> {
    type Output = Option<Lanes>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Option<Lanes> {
        let (Self { fit, answers, terms, goals }, v) = (self, Vectors(simd));
        let height = goals.present.len();
        fit.centred.resize(fit.centred.len().max(MAX_TERMS * height), Lanes::ZERO);
        if let Some(terms) = terms {
            let products = fit.centre(v, answers, terms, goals)?;
            fit.scores.clear();
            fit.narrowed.clear();
            for goal in &goals.targets {
                match goal {
                    Goal::Number { values, mean } => {
                        let factors = Factors::new(&products, fit.varying.len());
                        fit.push(*mean, factors.solve(fit.moments(v, values)));
                    }
                    Goal::Classes(classes) => fit.fit_classes(v, products, classes, goals.rows),
                }
            }
        } else {
            for (&term, centred) in fit.varying.iter().zip(fit.centred.chunks_mut(height)) {
                v.centre(answers.column(term), fit.means[term], centred);
            }
        }
        fit.measure(v, goals)
    }
}

impl Fit {
    /// Fits `goals` from the first `terms` answers, and gives the errors in each lane.
    /// There are none if a term is not finite.
    pub fn fit(&mut self, answers: &Answers, terms: usize, goals: &Goals) -> Option<Lanes> {
        Arch::new().dispatch(Job { fit: self, answers, terms: Some(terms), goals })
    }

    /// The errors in each lane that the last fit has on other rows.
    pub fn errors_on(&mut self, answers: &Answers, goals: &Goals) -> Option<Lanes> {
        Arch::new().dispatch(Job { fit: self, answers, terms: None, goals })
    }

    /// Centres the terms that vary, and gives the lower triangle of the sums of their products.
    #[inline(always)]
    fn centre<S: Simd>(
        &mut self,
        v: Vectors<S>,
        answers: &Answers,
        terms: usize,
        goals: &Goals,
    ) -> Option<Matrix> {
        let (height, mut products) = (goals.present.len(), Matrix::default());
        self.varying.clear();
        for term in 0..terms {
            let (words, place) = (answers.column(term), self.varying.len());
            let (earlier, rest) = self.centred.split_at_mut(place * height);
            let centred = &mut rest[..height];
            self.means[term] = v.mean(words);
            v.centre(words, self.means[term], centred);
            let squares = v.dot(centred, centred);
            if !squares.is_finite() {
                return None;
            }
            // What varies by less than this is rounding error, as in `x / y * y - x + 1`.
            let least = f64::from(self.means[term]) * 1e-5;
            if squares > (least * least).max(1e-30) * goals.rows as f64 {
                for other in 0..place {
                    products[place][other] = v.dot(centred, &earlier[other * height..][..height]);
                }
                products[place][place] = squares;
                self.varying.push(term);
            }
        }
        Some(products)
    }

    /// The sum of the products of `column` with each term that varies.
    #[inline(always)]
    fn moments<S: Simd>(&self, v: Vectors<S>, column: &[Lanes]) -> [f64; MAX_TERMS] {
        let (mut moments, height) = ([0.0; MAX_TERMS], column.len());
        for (term, moment) in moments[..self.varying.len()].iter_mut().enumerate() {
            *moment = v.dot(&self.centred[term * height..][..height], column);
        }
        moments
    }

    #[inline(always)]
    fn fit_classes<S: Simd>(
        &mut self,
        v: Vectors<S>,
        mut within: Matrix,
        classes: &[(Vec<Lanes>, usize)],
        rows: usize,
    ) {
        let (count, first) = (self.varying.len(), self.scores.len());
        (0..count).for_each(|term| within[term][term] *= 1.0 + SHRINKAGE);
        // Until the weights are known, their place holds the class's mean.
        for (members, size) in classes {
            let sums = self.moments(v, members);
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
    fn push(&mut self, offset: f64, varying_weights: [f64; MAX_TERMS]) {
        let mut weights = [0.0; MAX_TERMS];
        self.varying.iter().zip(varying_weights).for_each(|(&term, weight)| weights[term] = weight);
        self.narrowed.push((offset as f32, varying_weights.map(|weight| weight as f32)));
        self.scores.push(Score { offset, weights });
    }

    #[inline(always)]
    fn measure<S: Simd>(&self, v: Vectors<S>, goals: &Goals) -> Option<Lanes> {
        let (mut total, mut first, height) = (v.all(0.0), 0, goals.present.len());
        for goal in &goals.targets {
            match goal {
                Goal::Number { values, .. } => {
                    for (row, (&value, &present)) in values.iter().zip(&goals.present).enumerate() {
                        let errors = v.minus(self.value(v, first, row, height), value);
                        total = v.plus_product(total, errors, v.times(errors, present));
                    }
                    first += 1;
                }
                Goal::Classes(classes) => {
                    for (row, &present) in goals.present.iter().enumerate() {
                        total = v.plus_product(
                            total,
                            self.margin_errors(v, first, classes, row),
                            present,
                        );
                    }
                    first += classes.len();
                }
            }
        }
        total.sum().is_finite().then_some(total)
    }

    /// A row's error falls smoothly toward 0 as its own class's score pulls ahead of the next best.
    #[inline(always)]
    fn margin_errors<S: Simd>(
        &self,
        v: Vectors<S>,
        first: usize,
        classes: &[(Vec<Lanes>, usize)],
        row: usize,
    ) -> Lanes {
        let (mut own, mut rival) = (v.all(0.0), v.all(NEVER));
        for (class, (members, _)) in classes.iter().enumerate() {
            let value = self.value(v, first + class, row, members.len());
            own = v.plus_product(own, value, members[row]);
            rival = v.greater(rival, v.plus_product(value, members[row], v.all(NEVER)));
        }
        let margins = v.lesser(v.greater(v.minus(own, rival), v.all(-8.0)), v.all(1000.0));
        v.times(v.minus(v.root(v.plus_product(v.all(2.0), margins, margins)), margins), v.all(0.5))
    }

    #[inline(always)]
    fn value<S: Simd>(&self, v: Vectors<S>, score: usize, row: usize, height: usize) -> Lanes {
        let (offset, weights) = &self.narrowed[score];
        let mut value = v.all(*offset);
        for (term, &weight) in weights[..self.varying.len()].iter().enumerate() {
            value = v.plus_product(value, v.all(weight), self.centred[term * height + row]);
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
