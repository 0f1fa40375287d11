/// How long somebody will think, as the chance of each span of time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ThinkingTime {
    pub(crate) chances: [f32; Self::SPANS],
    /// How many seconds each second of the spans stands for.
    pub(crate) stretch: f32,
}

impl ThinkingTime {
    pub(crate) const SPANS: usize = 18;
    /// The seconds at which the spans start, and at which the last ends.
    pub(crate) const EDGES: [f32; Self::SPANS + 1] =
        [0.0, 0.25, 0.6, 1.2, 1.7, 2.5, 3.5, 5.5, 7.5, 10.5, 14.5, 20.5, 30.5, 45.0, 70.0, 120.0, 240.0, 480.0, 900.0];

    /// The seconds that are typical: the geometric mean, with half a second added so that an instant move counts.
    pub fn typical(&self) -> f64 {
        let middles = Self::EDGES.windows(2).map(|span| ((span[0] + span[1]) / 2.0 + 0.5).ln());
        f64::from(self.stretch * (middles.zip(self.chances).map(|(log, chance)| log * chance).sum::<f32>().exp() - 0.5))
    }

    /// The seconds within which this share of such moves is made.
    pub fn quantile(&self, share: f64) -> f64 {
        let (mut left, mut seconds) = (share as f32, 0.0);
        for (span, chance) in Self::EDGES.windows(2).zip(self.chances) {
            seconds += (span[1] - span[0]) * (left / chance).clamp(0.0, 1.0);
            left -= chance;
        }
        f64::from(self.stretch * seconds)
    }
}
