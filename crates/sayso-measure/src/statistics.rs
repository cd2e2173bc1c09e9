//! The arithmetic. Everything is counted in a [`Matrix`] of labels against answers. A figure that would divide by zero
//! is absent, never 0.

use serde::Serialize;

/// Of the normal distribution, for an interval of 95%.
const Z: f64 = 1.959_963_984_540_054;

/// A label, or an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Label {
    True,
    False,
    Unclear,
}

impl Label {
    pub(crate) const ALL: [Self; 3] = [Self::True, Self::False, Self::Unclear];

    pub(crate) fn opposite(self) -> Self {
        match self {
            Self::True => Self::False,
            Self::False => Self::True,
            Self::Unclear => Self::Unclear,
        }
    }

    pub(crate) fn word(self) -> &'static str {
        ["true", "false", "unclear"][self as usize]
    }
}

pub(crate) fn ratio(count: usize, of: usize) -> Option<f64> {
    (of > 0).then(|| count as f64 / of as f64)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Share {
    pub count: usize,
    pub of: usize,
    pub share: Option<f64>,
}

impl Share {
    pub(crate) fn new(count: usize, of: usize) -> Self {
        Self { count, of, share: ratio(count, of) }
    }

    /// Wilson's interval, which has a width even when all or none count.
    pub(crate) fn interval(self) -> Option<(f64, f64)> {
        let (share, of) = (self.share?, self.of as f64);
        let centre = share + Z * Z / (2.0 * of);
        let reach = Z * (share * (1.0 - share) / of + Z * Z / (4.0 * of * of)).sqrt();
        let scale = 1.0 + Z * Z / of;
        Some(((centre - reach) / scale, (centre + reach) / scale))
    }

    /// Whether chance would seldom give this many, were the true share only `bound`.
    pub(crate) fn is_surely_above(self, bound: f64) -> bool {
        self.interval().is_some_and(|(low, _)| low > bound)
    }
}

impl FromIterator<bool> for Share {
    fn from_iter<T: IntoIterator<Item = bool>>(items: T) -> Self {
        let (count, of) = items.into_iter().fold((0, 0), |(count, of), counts| (count + usize::from(counts), of + 1));
        Self::new(count, of)
    }
}

/// Whether `more` outnumbers `fewer` by more than a fair coin would, in a two-sided sign test at 5%.
pub(crate) fn outnumbers(more: usize, fewer: usize) -> bool {
    let tosses = (more + fewer) as f64;
    // In logarithms, as 2 to the power of a few thousand is too large.
    let (mut term, mut tail) = (-tosses * 2_f64.ln(), 0.0);
    for heads in 0..=fewer {
        tail += term.exp();
        term += ((tosses - heads as f64) / (heads + 1) as f64).ln();
    }
    more > fewer && 2.0 * tail < 0.05
}

/// How often each label, in the rows, met each answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Matrix([[usize; 3]; 3]);

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Agreement {
    pub cases: usize,
    pub agreement: Option<f64>,
    /// Cohen's.
    pub kappa: Option<f64>,
    pub kappa_low: Option<f64>,
    pub kappa_high: Option<f64>,
}

impl FromIterator<(Label, Label)> for Matrix {
    fn from_iter<T: IntoIterator<Item = (Label, Label)>>(pairs: T) -> Self {
        let mut matrix = Self::default();
        pairs.into_iter().for_each(|(label, answer)| matrix.0[label as usize][answer as usize] += 1);
        matrix
    }
}

impl Matrix {
    pub(crate) fn count(&self, label: Label, answer: Label) -> usize {
        self.0[label as usize][answer as usize]
    }

    pub(crate) fn labelled(&self, label: Label) -> usize {
        self.0[label as usize].iter().sum()
    }

    pub(crate) fn answered(&self, answer: Label) -> usize {
        self.0.iter().map(|row| row[answer as usize]).sum()
    }

    pub(crate) fn total(&self) -> usize {
        self.0.iter().flatten().sum()
    }

    pub(crate) fn share_decided(&self) -> Share {
        Share::new(self.total() - self.answered(Label::Unclear), self.total())
    }

    /// Without the cases whose answer is unclear.
    pub(crate) fn decided(&self) -> Self {
        Self(self.0.map(|[yes, no, _]| [yes, no, 0]))
    }

    /// Of the cases with another label, those that got this answer.
    pub(crate) fn wrongly(&self, answer: Label) -> Share {
        Share::new(self.answered(answer) - self.count(answer, answer), self.total() - self.labelled(answer))
    }

    /// The interval is that of the raw agreement, corrected for chance as kappa itself is. The usual standard error
    /// and the bootstrap both shrink to nothing when all cases agree, however few they are.
    pub(crate) fn agreement(&self) -> Agreement {
        let cases = self.total();
        let raw = Share::new(Label::ALL.iter().map(|label| self.count(*label, *label)).sum(), cases);
        let pairs = Label::ALL.iter().map(|label| self.labelled(*label) * self.answered(*label)).sum();
        let chance = ratio(pairs, cases * cases).filter(|chance| *chance < 1.0);
        let corrected = |share: Option<f64>| Some(((share? - chance?) / (1.0 - chance?)).clamp(-1.0, 1.0));
        let (low, high) = raw.interval().unzip();
        let (kappa, kappa_low, kappa_high) = (corrected(raw.share), corrected(low), corrected(high));
        Agreement { cases, agreement: raw.share, kappa, kappa_low, kappa_high }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_near(figure: Option<f64>, expected: Option<f64>) -> bool {
        figure.zip(expected).map_or(figure == expected, |(figure, expected)| (figure - expected).abs() < 1e-9)
    }

    /// The expected values are those of scikit-learn's `cohen_kappa_score`, on the pairs that each matrix counts.
    #[test]
    fn kappa_is_that_of_scikit_learn() {
        for (counts, kappa) in [
            ([[20, 5, 0], [10, 15, 0], [0, 0, 0]], Some(0.4)),
            ([[25, 1, 2], [3, 21, 4], [1, 0, 3]], Some(0.691011236)),
            ([[57, 0, 0], [3, 0, 0], [0, 0, 0]], Some(0.0)),
            ([[0, 7, 0], [9, 0, 0], [0, 0, 0]], Some(-0.9692307692)),
            ([[2, 9, 4], [8, 1, 5], [0, 0, 0]], Some(-0.3684210526)),
            ([[0, 0, 5], [0, 0, 6], [0, 0, 0]], Some(0.0)),
            ([[9, 0, 0], [0, 0, 0], [0, 0, 0]], None),
        ] {
            assert!(is_near(Matrix(counts).agreement().kappa, kappa), "{counts:?}");
        }
    }

    /// The expected values are those of SciPy's `binomtest`, and of its `proportion_ci` with `method="wilson"`.
    #[test]
    fn intervals_and_signs_are_those_of_scipy() {
        for (count, of, low, high) in [
            (0, 10, 0.0, 0.2775327999),
            (55, 60, 0.8193105798, 0.9638795434),
            (60, 60, 0.9398281479, 1.0),
            (1, 1, 0.2065493144, 1.0),
        ] {
            let interval = Share::new(count, of).interval().unzip();
            assert!(is_near(interval.0, Some(low)) && is_near(interval.1, Some(high)), "{count} of {of}");
        }
        for (least, fewer) in [(6, 0), (8, 1), (15, 5), (61, 40), (1611, 1500)] {
            assert!(outnumbers(least, fewer) && !outnumbers(least - 1, fewer) && !outnumbers(fewer, least), "{fewer}");
        }
    }

    #[test]
    fn a_few_cases_or_a_lopsided_set_prove_little() {
        let low = |counts| Matrix(counts).agreement().kappa_low.unwrap();
        assert!(low([[30, 0, 0], [0, 30, 0], [0; 3]]) > 0.85);
        assert!(low([[3, 0, 0], [0, 3, 0], [0; 3]]) < 0.3);
        assert!(low([[58, 0, 0], [0, 2, 0], [0; 3]]) < 0.3);
    }

    #[test]
    fn the_lower_end_is_seldom_above_the_true_kappa() {
        const TRIES: usize = 2000;
        let mut random = fastrand::Rng::with_seed(7);
        for weights in [
            [[45, 4, 1], [4, 45, 1], [0; 3]],
            [[35, 5, 10], [10, 35, 5], [0; 3]],
            [[76, 2, 2], [4, 15, 1], [0; 3]],
            [[44, 0, 1], [1, 42, 2], [1, 2, 7]],
        ] {
            let pairs = Label::ALL.iter().flat_map(|label| Label::ALL.map(|answer| (*label, answer)));
            let urn: Vec<_> = pairs.flat_map(|pair| vec![pair; Matrix(weights).count(pair.0, pair.1)]).collect();
            let truth = Matrix(weights).agreement().kappa;
            let mut draw = || (0..60).map(|_| urn[random.usize(..urn.len())]).collect::<Matrix>().agreement();
            let misses = (0..TRIES).filter(|_| draw().kappa_low > truth).count();
            assert!(misses < TRIES * 4 / 100, "{weights:?}: {misses}");
        }
    }
}
