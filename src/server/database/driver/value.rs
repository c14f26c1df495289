//! What goes into a statement, and what comes out.

use std::sync::Arc;

use uuid::Uuid;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Int(i64),
    Real(f64),
    Text(String),
    Bytes(Vec<u8>),
    Id(Uuid),
    /// PostgreSQL only.
    Ids(Vec<Uuid>),
}

impl Value {
    pub fn size(&self) -> u64 {
        match self {
            Self::Null => 1,
            Self::Int(_) | Self::Real(_) => 5,
            Self::Text(text) => text.len() as u64,
            Self::Bytes(bytes) => bytes.len() as u64,
            Self::Id(_) | Self::Ids(_) => 16,
        }
    }
}

/// The parameters of a statement.
macro_rules! params {
    ($($value:expr),* $(,)?) => { &[$($crate::server::database::Value::from($value)),*] };
}
pub(crate) use params;

use crate::server::database::error::{Error, Result};

pub trait FromValue: Sized {
    fn from_value(value: Value) -> Option<Self>;
}

macro_rules! conversions {
    ($($type:ty: |$from:ident| $write:expr, $($pattern:pat => $read:expr),+;)*) => {$(
        impl From<$type> for Value {
            fn from($from: $type) -> Self {
                $write
            }
        }

        impl FromValue for $type {
            fn from_value(value: Value) -> Option<Self> {
                match value {
                    $($pattern => $read,)+
                    _ => None,
                }
            }
        }
    )*};
}

conversions! {
    i64: |n| Value::Int(n), Value::Int(n) => Some(n);
    i32: |n| Value::Int(n.into()), Value::Int(n) => n.try_into().ok();
    u32: |n| Value::Int(n.into()), Value::Int(n) => n.try_into().ok();
    u8: |n| Value::Int(n.into()), Value::Int(n) => n.try_into().ok();
    bool: |flag| Value::Int(flag.into()), Value::Int(n) => Some(n != 0);
    f64: |x| Value::Real(x), Value::Real(x) => Some(x);
    String: |text| Value::Text(text), Value::Text(text) => Some(text);
    Vec<u8>: |bytes| Value::Bytes(bytes), Value::Bytes(bytes) => Some(bytes);
    Uuid: |id| Value::Id(id), Value::Id(id) => Some(id), Value::Bytes(b) => Uuid::from_slice(&b).ok();
    crate::rules::Kind: |kind| kind.name().into(), Value::Text(name) => name.parse().ok();
}

/// A value that is stored as JSON text.
pub struct Json<T>(pub T);

impl<T: serde::Serialize> From<Json<T>> for Value {
    fn from(Json(value): Json<T>) -> Self {
        Self::Text(serde_json::to_string(&value).expect("it has only string keys"))
    }
}

impl<T: serde::de::DeserializeOwned> FromValue for Json<T> {
    fn from_value(value: Value) -> Option<Self> {
        serde_json::from_str(&String::from_value(value)?).ok().map(Json)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl<T: FromValue> FromValue for Option<T> {
    fn from_value(value: Value) -> Option<Self> {
        match value {
            Value::Null => Some(None),
            value => T::from_value(value).map(Some),
        }
    }
}

/// One row of an answer. Its columns are read by name.
pub struct Row {
    pub names: Arc<[String]>,
    pub values: Vec<Value>,
}

impl Row {
    pub fn get<T: FromValue>(&self, name: &str) -> Result<T> {
        let place = self.names.iter().position(|own| own == name);
        place.and_then(|place| T::from_value(self.values[place].clone())).ok_or_else(|| {
            Error::Damaged(format!("column {name} is not a {}", std::any::type_name::<T>()))
        })
    }
}
