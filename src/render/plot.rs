use std::{error::Error, ops::Range};

use plotters::prelude::*;

const SIZE: (u32, u32) = (760, 460);
/// Colours that stay distinct to colour-blind readers.
const COLOURS: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(60, 60, 60),
    RGBColor(120, 60, 170),
];

/// How a series is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Dots,
    Line,
    /// A line without its points.
    Curve,
    /// A thin line, for when there are many.
    #[cfg(feature = "cli")]
    Hair,
    Dashes,
    Bars,
}

struct Series {
    /// Its entry in the legend, if not empty.
    name: String,
    mark: Mark,
    colour: usize,
    points: Vec<(f64, f64)>,
}

pub(crate) struct Plot {
    title: String,
    axes: [String; 2],
    /// Which axes are on a scale of powers of ten.
    logarithmic: [bool; 2],
    /// Values that the upright axis takes in, whatever the points.
    span: Vec<f64>,
    series: Vec<Series>,
}

impl Plot {
    pub fn new(title: impl Into<String>, x: &str, y: &str) -> Self {
        Self {
            title: title.into(),
            axes: [x.into(), y.into()],
            logarithmic: [false; 2],
            span: Vec::new(),
            series: Vec::new(),
        }
    }

    #[cfg(feature = "cli")]
    pub fn logarithmic(self, x: bool, y: bool) -> Self {
        Self { logarithmic: [x, y], ..self }
    }

    pub fn spanning(self, low: f64, high: f64) -> Self {
        Self { span: vec![low, high], ..self }
    }

    pub fn with(
        mut self,
        name: impl Into<String>,
        mark: Mark,
        colour: usize,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        self.add(name, mark, colour, points);
        self
    }

    /// The same with several series, each in a colour of its own.
    #[cfg(feature = "cli")]
    pub fn with_each<P: IntoIterator<Item = (f64, f64)>>(
        self,
        mark: Mark,
        all: impl IntoIterator<Item = (impl Into<String>, P)>,
    ) -> Self {
        all.into_iter().enumerate().fold(self, |plot, (colour, (name, points))| plot.with(name, mark, colour, points))
    }

    pub fn add(
        &mut self,
        name: impl Into<String>,
        mark: Mark,
        colour: usize,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) {
        let scale = |axis: usize, value: f64| if self.logarithmic[axis] { value.log10() } else { value };
        let points = points
            .into_iter()
            .map(|(x, y)| (scale(0, x), scale(1, y)))
            .filter(|(x, y)| x.is_finite() && y.is_finite())
            .collect();
        self.series.push(Series { name: name.into(), mark, colour, points });
    }

    fn range(&self, value: fn(&(f64, f64)) -> f64, also: &[f64]) -> Range<f64> {
        let values = self.series.iter().flat_map(|series| &series.points).map(value).chain(also.iter().copied());
        let (low, high) =
            values.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 1.0));
        let margin = if high > low { 0.04 * (high - low) } else { 1.0 };
        low - margin..high + margin
    }

    /// Some plots in one picture, one above the other.
    pub fn stack(plots: &[Self]) -> crate::Result<String> {
        let mut svg = String::new();
        let page =
            SVGBackend::with_string(&mut svg, (SIZE.0, SIZE.1 * (plots.len() as u32 + 1) / 2)).into_drawing_area();
        plots
            .iter()
            .zip(page.split_evenly((plots.len(), 1)))
            .try_for_each(|(plot, part)| plot.draw(&part))
            .map_err(crate::Error::invalid)?;
        page.present().map_err(crate::Error::invalid)?;
        drop(page);
        Ok(svg)
    }

    fn draw(&self, page: &DrawingArea<SVGBackend<'_>, plotters::coord::Shift>) -> Result<(), Box<dyn Error>> {
        page.fill(&WHITE)?;
        let named: Vec<&Series> = self.series.iter().filter(|series| !series.name.is_empty()).collect();
        let (area, legend) = page.split_horizontally(SIZE.0 - if named.is_empty() { 0 } else { 130 });
        let has_bars = self.series.iter().any(|series| series.mark == Mark::Bars);
        let mut chart = ChartBuilder::on(&area)
            .caption(&self.title, ("sans-serif", 18))
            .margin(14)
            .x_label_area_size(44)
            .y_label_area_size(84)
            .build_cartesian_2d(
                self.range(|point| point.0, &[]),
                self.range(|point| point.1, if has_bars { &[0.0] } else { &self.span }),
            )?;
        let label = |axis: usize, value: f64| match (self.logarithmic[axis], value.fract() == 0.0) {
            (true, true) => super::thousands(10_f64.powf(value).round() as u64),
            (true, false) => String::new(),
            (false, true) if value >= 10_000.0 => super::thousands(value as u64),
            (false, _) => ((value * 1000.0).round() / 1000.0 + 0.0).to_string(),
        };
        let mut mesh = chart.configure_mesh();
        mesh.max_light_lines(0).x_labels(8).bold_line_style(BLACK.mix(0.08)).label_style(("sans-serif", 13));
        mesh.x_desc(&self.axes[0]).y_desc(&self.axes[1]).axis_desc_style(("sans-serif", 15));
        mesh.x_label_formatter(&|&x| label(0, x)).y_label_formatter(&|&y| label(1, y)).draw()?;
        for series in &self.series {
            let (colour, points) = (COLOURS[series.colour % COLOURS.len()], series.points.iter().copied());
            match series.mark {
                Mark::Dots => chart.draw_series(points.map(|point| Circle::new(point, 3, colour.mix(0.7).filled())))?,
                Mark::Line => {
                    chart.draw_series(LineSeries::new(points, colour.stroke_width(2).filled()).point_size(3))?
                }
                Mark::Curve => chart.draw_series(LineSeries::new(points, colour.stroke_width(2)))?,
                #[cfg(feature = "cli")]
                Mark::Hair => chart.draw_series(LineSeries::new(points, colour.mix(0.6)))?,
                Mark::Dashes => chart.draw_series(DashedLineSeries::new(points, 5, 4, colour.into()))?,
                Mark::Bars => chart.draw_series(
                    points.map(|(x, y)| Rectangle::new([(x - 0.4, 0.0), (x + 0.4, y)], colour.filled())),
                )?,
            };
        }
        for (y, series) in (60..).step_by(22).zip(named) {
            let colour = COLOURS[series.colour % COLOURS.len()];
            let dashes: &[(i32, i32)] = if series.mark == Mark::Dashes { &[(0, 5), (9, 14)] } else { &[(0, 14)] };
            for &(from, to) in dashes {
                legend.draw(&PathElement::new([(from, y), (to, y)], colour.stroke_width(3)))?;
            }
            legend.draw(&Text::new(series.name.as_str(), (20, y - 5), ("sans-serif", 14)))?;
        }
        Ok(())
    }
}
