//! A CSV file of sensor readings: `MILLISECONDS,SENSOR,VALUE...`, perhaps below a title and a heading.

use super::numbers::{Notation, is_number};
use crate::text::quote;

const SENSORS: [(&str, u32); 12] = [
    ("accelerometer", 1),
    ("magnetic_field", 2),
    ("orientation", 3),
    ("gyroscope", 4),
    ("light", 5),
    ("pressure", 6),
    ("proximity", 8),
    ("gravity", 9),
    ("linear_acceleration", 10),
    ("rotation_vector", 11),
    ("step_detector", 18),
    ("step_counter", 19),
];
/// The separators to try. The comma is last, since a file with another separator may have it in its numbers.
const SEPARATORS: [u8; 4] = *b";\t|,";
const AXES: [&str; 4] = ["x", "y", "z", "w"];
/// The most values in a reading, which is as many as a `SensorEvent` holds.
const MAX_VALUES: usize = 16;
/// The latest time of a reading, in milliseconds: some thirty years, which the agent can add to any uptime.
const MAX_TIME: f64 = 1e12;
const EXPECTED: &str = "expected MILLISECONDS,SENSOR,VALUE...";

type Reading = (u64, u32, Vec<f32>);

struct Row {
    line: usize,
    /// The row's cells, without the empty ones at its end.
    cells: Vec<String>,
}

/// Where in a row its parts are.
struct Columns {
    time: usize,
    sensor: usize,
    values: Vec<usize>,
}

pub(super) fn parse(text: &str) -> Result<Vec<Reading>, String> {
    let tables = SEPARATORS.into_iter().map(|separator| (separator, rows(text, separator)));
    let (separator, rows) = tables
        .rev()
        .max_by_key(|(_, rows)| rows.iter().filter(|row| row.is_reading()).count())
        .expect("there are separators");
    let first = rows.iter().position(Row::is_reading).ok_or_else(|| format!("it has no readings; {EXPECTED}"))?;
    let (above, rows) = rows.split_at(first);
    if let Some(row) = above.iter().find(|row| row.cells.len() > 1 && is_number(&row.cells[0])) {
        return Err(format!("line {}: {EXPECTED}", row.line));
    }
    let heading = above.iter().rfind(|row| row.cells.len() > 1);
    let columns = Columns::of(heading, rows)?;
    let numbers = rows.iter().flat_map(|row| columns.values.iter().chain([&columns.time]).map(|&at| row.cell(at)));
    let notation = Notation::of(numbers, (separator == b',').then_some('.'));
    let read = |row: &Row| row.reading(&columns, notation).map_err(|why| format!("line {}: {why}", row.line));
    let is_heading_again = |row: &&Row| heading.is_some_and(|heading| heading.cells == row.cells);
    let mut readings = rows.iter().filter(|row| !is_heading_again(row)).map(read).collect::<Result<Vec<_>, _>>()?;
    readings.sort_by_key(|reading| reading.0);
    Ok(readings)
}

/// Splits the text into rows, leaving out those that are empty or comments.
fn rows(text: &str, separator: u8) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    let row = |record: csv::StringRecord| {
        // A record's position is before the blank lines that lead up to it.
        let position = record.position()?;
        let blank = text.as_bytes()[position.byte() as usize..].iter().take_while(|&&byte| byte == b'\n').count();
        let mut cells: Vec<_> = record.iter().map(|cell| cell.trim().trim_matches('"').to_owned()).collect();
        cells.truncate(cells.iter().rposition(|cell| cell.contains(char::is_alphanumeric))? + 1);
        (!cells[0].starts_with('#')).then(|| Row { line: position.line() as usize + blank, cells })
    };
    reader.into_records().map_while(Result::ok).filter_map(row).collect()
}

impl Row {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// Whether it is meant as one, however faulty.
    fn is_reading(&self) -> bool {
        self.cells.len() > 2 && self.cells.iter().filter(|cell| sensor(cell).is_some() || is_number(cell)).count() > 1
    }

    fn reading(&self, columns: &Columns, notation: Notation) -> Result<Reading, String> {
        let mut values: Vec<_> = columns.values.iter().map(|&column| self.cell(column)).collect();
        // An empty cell before the last value is a mistake, since the values after it would take its place.
        values.truncate(values.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        if !(1..=MAX_VALUES).contains(&values.len()) {
            return Err(format!("{EXPECTED}, with 1 to {MAX_VALUES} values"));
        }
        let (time, name) = (self.cell(columns.time), self.cell(columns.sensor));
        let millis = Some(notation.read(time)?).filter(|millis| (0.0..MAX_TIME).contains(millis));
        let millis = millis.ok_or_else(|| format!("{} is not the milliseconds since the start", quote(time)))?;
        let names = || SENSORS.map(|known| known.0).join(", ");
        let sensor = sensor(name).ok_or_else(|| format!("{} is not a sensor's number, or {}", quote(name), names()))?;
        let value = |cell: &str| {
            let value = Some(notation.read(cell)? as f32).filter(|value| value.is_finite());
            value.ok_or_else(|| format!("{} is too large", quote(cell)))
        };
        Ok((millis as u64, sensor, values.into_iter().map(value).collect::<Result<_, _>>()?))
    }
}

impl Columns {
    /// Finds the columns by the heading as far as that has names which we know, and otherwise in the usual order.
    fn of(heading: Option<&Row>, rows: &[Row]) -> Result<Self, String> {
        let titles: Vec<_> = heading.iter().flat_map(|row| &row.cells).map(|cell| cell.to_lowercase()).collect();
        let has = |column: usize, words: &[&str]| {
            titles
                .get(column)
                .is_some_and(|title| title.split(|c: char| !c.is_alphanumeric()).any(|it| words.contains(&it)))
        };
        let named = |words: &[&str]| (0..titles.len()).find(|&column| has(column, words));
        let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let mut filled = (0..width).filter(|&column| rows.iter().any(|row| !row.cell(column).is_empty()));
        let [first, second] = [0, 1].map(|usual| filled.next().unwrap_or(usual));
        let time = named(&["ms", "millis", "milliseconds"]).or(named(&["time", "timestamp"])).unwrap_or(first);
        let sensor = named(&["sensor"]).filter(|&column| column != time).unwrap_or(second);
        if let Some(heading) = heading.filter(|_| has(time, &["s", "sec", "seconds", "us", "µs", "ns", "nanos"])) {
            return Err(format!(
                "line {}: the times must be in milliseconds, not {}",
                heading.line,
                quote(heading.cell(time))
            ));
        }
        // In a lone row with no heading, text is more likely a mistyped value.
        let may_have_notes = heading.is_some() || rows.len() > 1;
        let is_notes = |column: usize| {
            let is_word = |cell: &str| cell.contains(char::is_alphabetic) && cell.parse::<f64>().is_err();
            let mut cells = rows.iter().map(|row| row.cell(column));
            may_have_notes && cells.clone().any(is_word) && !cells.any(is_number)
        };
        let axes: Vec<_> = AXES.into_iter().map_while(|axis| named(&[axis])).collect();
        let others = (second..width).filter(|column| ![time, sensor].contains(column) && !axes.contains(column));
        // Beside named axes, a column with another name is something else, such as an accuracy.
        let is_value = |&column: &usize| axes.is_empty() || titles.get(column).is_none_or(String::is_empty);
        let others = others.filter(is_value).filter(|&column| !is_notes(column));
        Ok(Self { time, sensor, values: axes.iter().copied().chain(others).collect() })
    }
}

fn sensor(name: &str) -> Option<u32> {
    let name = name.replace(' ', "_");
    SENSORS.iter().find(|known| known.0.eq_ignore_ascii_case(&name)).map(|known| known.1).or(name.parse().ok())
}
