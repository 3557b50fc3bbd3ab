//! Where a device is, over time.

use serde::Serialize;

use super::time::epoch_millis;

const EARTH_RADIUS_METRES: f64 = 6_371_000.0;
/// The time between points that have no times of their own.
const POINT_MILLIS: u64 = 1000;
/// The speed in metres a second when none is given, which is Maestro's.
const DEFAULT_SPEED: f64 = 4.0;

/// A path over time. Each point has the milliseconds since the start, a latitude, a longitude and an altitude.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Route(Vec<(u64, f64, f64, Option<f64>)>);

impl Route {
    /// Makes a route along points of latitude and longitude, at a speed in metres a second.
    pub fn along(points: &[(f64, f64)], speed: Option<f64>) -> Self {
        let mut time = 0.0;
        let timed = |(index, &point): (usize, &(f64, f64))| {
            time += metres_between(points[index.saturating_sub(1)], point) / speed.unwrap_or(DEFAULT_SPEED) * 1000.0;
            (time as u64, point.0, point.1, None)
        };
        Self(points.iter().enumerate().map(timed).collect())
    }

    pub fn duration(&self) -> u64 {
        self.0.last().map_or(0, |last| last.0)
    }

    /// Reads a single point, such as `48.85,2.35`.
    pub(super) fn of_point(text: &str) -> Option<Self> {
        let (latitude, longitude) = text.split_once(',')?;
        Some(Self::along(&[place(latitude, longitude)?], None))
    }

    /// Reads a GPX file's track, or else its route, or else its waypoints.
    pub(super) fn of_gpx(text: &str) -> Result<Self, String> {
        let document =
            roxmltree::Document::parse(text.trim_start()).map_err(|error| format!("it is not GPX: {error}"))?;
        let named = |name| document.descendants().filter(|node| node.tag_name().name() == name).collect::<Vec<_>>();
        let points = ["trkpt", "rtept", "wpt"].map(named).into_iter().find(|points| !points.is_empty());
        let (mut route, mut earlier) = (Self(Vec::new()), None);
        for point in points.ok_or("it has no points")? {
            let inner = |name| point.children().find(|node| node.tag_name().name() == name)?.text().map(str::trim);
            let place = point.attribute("lat").zip(point.attribute("lon")).and_then(|(north, east)| place(north, east));
            let line = || document.text_pos_at(point.range().start).row;
            let (latitude, longitude) =
                place.ok_or_else(|| format!("line {}: a point needs a lat and a lon in degrees", line()))?;
            let time = inner("time").and_then(epoch_millis);
            let gap =
                time.zip(earlier).map_or(POINT_MILLIS, |(time, earlier): (i64, i64)| (time - earlier).max(0) as u64);
            let altitude =
                inner("ele").and_then(|metres| metres.parse().ok()).filter(|metres: &f64| metres.is_finite());
            route.0.push((if route.0.is_empty() { 0 } else { route.duration() + gap }, latitude, longitude, altitude));
            earlier = time;
        }
        Ok(route)
    }
}

fn place(latitude: &str, longitude: &str) -> Option<(f64, f64)> {
    let degrees = |text: &str, most: f64| text.trim().parse().ok().filter(|degrees: &f64| degrees.abs() <= most);
    degrees(latitude, 90.0).zip(degrees(longitude, 180.0))
}

fn metres_between(from: (f64, f64), to: (f64, f64)) -> f64 {
    let half_sine = |degrees: f64| (degrees.to_radians() / 2.0).sin().powi(2);
    let haversine =
        half_sine(to.0 - from.0) + from.0.to_radians().cos() * to.0.to_radians().cos() * half_sine(to.1 - from.1);
    2.0 * EARTH_RADIUS_METRES * haversine.sqrt().min(1.0).asin()
}
