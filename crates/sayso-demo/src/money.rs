//! [`Pence`]: an amount of money, which prints in pounds.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pence(pub u32);

impl Pence {
    /// Reads `£12.50` or `12`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().trim_start_matches('£');
        let (pounds, pence) = text.split_once('.').unwrap_or((text, "00"));
        let pence = pence.parse::<u32>().ok().filter(|_| pence.len() == 2)?;
        pounds.parse::<u32>().ok()?.checked_mul(100)?.checked_add(pence).map(Self)
    }
}

impl fmt::Display for Pence {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (pounds, pence) = (self.0 / 100, self.0 % 100);
        match pounds / 1000 {
            0 => write!(formatter, "£{pounds}.{pence:02}"),
            thousands => write!(formatter, "£{thousands},{:03}.{pence:02}", pounds % 1000),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pence_and_thousands_keep_their_zeros() {
        assert_eq!([5, 1250, 100_205].map(|pence| Pence(pence).to_string()), ["£0.05", "£12.50", "£1,002.05"]);
    }
}
