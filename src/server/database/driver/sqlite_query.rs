//! One statement on SQLite, and its values.

use std::sync::Arc;

use rusqlite::types::{Assign, ValueRef};
use rusqlite::{Connection, ToSql, params_from_iter};

use super::value::{Row, Value};
use crate::server::database::error::Result;

pub fn execute(connection: &Connection, sql: &str, params: &[Value]) -> Result<u64> {
    Ok(connection.prepare_cached(sql)?.execute(params_from_iter(params))? as u64)
}

pub fn query(connection: &Connection, sql: &str, params: &[Value]) -> Result<Vec<Row>> {
    let mut statement = connection.prepare_cached(sql)?;
    let names: Arc<[_]> = statement.column_names().map(String::from).collect();
    let rows = statement.query_map(params_from_iter(params), |row| {
        let values = (0..names.len()).map(|column| row.get_ref(column).map(Value::from));
        Ok(Row { names: names.clone(), values: values.collect::<Result<_, _>>()? })
    })?;
    Ok(rows.collect::<Result<_, _>>()?)
}

impl From<ValueRef<'_>> for Value {
    fn from(value: ValueRef) -> Self {
        match value {
            ValueRef::Null => Self::Null,
            ValueRef::Integer(n) => Self::Int(n),
            ValueRef::Real(x) => Self::Real(x),
            ValueRef::Text(text) => Self::Text(String::from_utf8_lossy(text).into()),
            ValueRef::Blob(bytes) => Self::Bytes(bytes.into()),
        }
    }
}

impl ToSql for Value {
    fn to_sql(&self, parameter: Assign) -> rusqlite::Result<()> {
        let value = match self {
            Self::Null => ValueRef::Null,
            Self::Int(n) => ValueRef::Integer(*n),
            Self::Real(x) => ValueRef::Real(*x),
            Self::Text(text) => ValueRef::Text(text.as_bytes()),
            Self::Bytes(bytes) => ValueRef::Blob(bytes),
            Self::Id(id) => ValueRef::Blob(id.as_bytes()),
            Self::Ids(_) => return Err(rusqlite::Error::InvalidQuery),
        };
        value.to_sql(parameter)
    }
}
