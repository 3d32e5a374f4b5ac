//! Reads spreadsheets. Each sheet becomes a grid of text, and is then read like any other grid.

use std::io::Cursor;
use std::rc::Rc;

use calamine::{Data, DataRef, Reader, SheetType, Sheets, open_workbook_auto_from_rs};

use super::ReadError;
use super::grid::{BYTES_PER_CELL, CellGrid, GridRow, RowReader};
use super::limits::Allowance;
use super::part::{Content, InputFile, Item};

/// Reads Excel's format from before 2007, which is not a zip archive as the later ones are.
pub fn open_legacy(input: &InputFile, start: &[u8]) -> Option<Result<Vec<Item>, ReadError>> {
    start.starts_with(b"\xD0\xCF\x11\xE0").then(|| read(&input.bytes()?, &input.allowance))
}

pub fn read(bytes: &[u8], allowance: &Rc<Allowance>) -> Result<Vec<Item>, ReadError> {
    let mut workbook = open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(damaged)?;
    let worksheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let names: Vec<String> = worksheets.map(|sheet| sheet.name.clone()).collect();
    let mut items = Vec::new();
    for name in names {
        let sheet = read_sheet(&mut workbook, &name, allowance)?;
        if !sheet.rows.is_empty() {
            let grid = CellGrid::new(
                Box::new(sheet.rows.into_iter()),
                sheet.cells * BYTES_PER_CELL,
                false,
                allowance.clone(),
            );
            items.push(Item {
                within: Some(name),
                format: "worksheet".into(),
                content: grid.map(Content::Grid),
            });
        }
    }
    match &mut items[..] {
        [] => return Err(ReadError::Empty),
        [only] => only.within = None,
        _ => {}
    }
    Ok(items)
}

struct Worksheet<'a> {
    rows: Vec<GridRow>,
    /// The number of cells, including the empty ones between them.
    cells: u64,
    allowance: &'a Allowance,
}

fn read_sheet<'a>(
    workbook: &mut Sheets<Cursor<&[u8]>>,
    name: &str,
    allowance: &'a Allowance,
) -> Result<Worksheet<'a>, ReadError> {
    let mut sheet = Worksheet { rows: Vec::new(), cells: 0, allowance };
    if let Sheets::Xlsx(workbook) = workbook {
        // The sheet is read cell by cell, since one stray cell in the far corner would make a dense range enormous.
        let mut reader = workbook.worksheet_cells_reader(name).map_err(damaged)?;
        while let Some(cell) = reader.next_cell().map_err(damaged)? {
            match cell.get_value() {
                DataRef::SharedString(text) => sheet.push(cell.get_position(), text)?,
                other => sheet.push_value(cell.get_position(), &other.clone().into())?,
            }
        }
    } else {
        let range = workbook.worksheet_range(name).map_err(damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            sheet.push_value((top + row as u32, left + column as u32), value)?;
        }
    }
    // A sheet does not store the empty cells at the end of a row, so short rows are padded and not refused.
    let width = super::grid::commonest(sheet.rows.iter().map(|row| row.cells.len()));
    let width = width.max(sheet.rows.first().map_or(0, |row| row.cells.len()).min(2 * width));
    for row in &mut sheet.rows {
        allowance.sheet_cells.add(width.saturating_sub(row.cells.len()) as u64)?;
        (row.cells.len()..width).for_each(|_| row.cells.push_field(b""));
    }
    Ok(sheet)
}

impl Worksheet<'_> {
    fn push_value(&mut self, at: (u32, u32), value: &Data) -> Result<(), ReadError> {
        match value {
            Data::Float(number) => {
                let mut digits = zmij::Buffer::new();
                let text = digits.format(*number);
                self.push(at, text.strip_suffix(".0").unwrap_or(text))
            }
            // Excel stores a date as a serial number, which would pass for a count, so it is written out as text.
            Data::DateTime(date) => {
                let (year, month, day, hour, minute, second, _) = date.to_ymd_hms_milli();
                let text = format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}");
                self.push(at, text.trim_end_matches(" 00:00:00"))
            }
            Data::Bool(truth) => self.push(at, if *truth { "TRUE" } else { "FALSE" }),
            other => self.push(at, &other.to_string()),
        }
    }

    fn push(&mut self, (row, column): (u32, u32), text: &str) -> Result<(), ReadError> {
        if text.is_empty() {
            return Ok(());
        }
        let line = u64::from(row) + 1;
        if self.rows.last().is_none_or(|last| last.line != line) {
            self.rows.push(GridRow { line, ..GridRow::default() });
        }
        let last = self.rows.len() - 1;
        let cells = &mut self.rows[last].cells;
        let gap = (column as usize)
            .checked_sub(cells.len())
            .ok_or_else(|| damaged("its cells are out of order"))?;
        self.cells += gap as u64 + 1;
        self.allowance.sheet_cells.add(gap as u64 + 1)?;
        // A workbook stores a repeated text once, but each cell gets its own copy here.
        self.allowance.held_bytes.add(text.len() as u64)?;
        (0..gap).for_each(|_| cells.push_field(b""));
        cells.push_field(text.as_bytes());
        Ok(())
    }
}

impl RowReader for std::vec::IntoIter<GridRow> {
    fn read(&mut self, row: &mut GridRow) -> Result<bool, ReadError> {
        Ok(self.next().map(|next| *row = next).is_some())
    }
}

fn damaged(reason: impl ToString) -> ReadError {
    ReadError::damaged("workbook", reason)
}
