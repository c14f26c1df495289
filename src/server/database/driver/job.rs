//! A query or several, given a connection.

use std::any::Any;

use futures_util::future::{BoxFuture, TryFutureExt};

use super::sql::Db;
use crate::server::database::error::Result;

pub trait Job<T>: FnOnce(Db) -> Self::Run + Send + 'static {
    type Run: Future<Output = Result<T>> + Send + 'static;
}

impl<T, F, Run> Job<T> for F
where
    F: FnOnce(Db) -> Run + Send + 'static,
    Run: Future<Output = Result<T>> + Send + 'static,
{
    type Run = Run;
}

/// A job without its type, so that the drivers are compiled once and not for every query.
pub struct AnyJob(Box<dyn FnOnce(Db) -> Answering<'static> + Send>);
pub struct Answer(Box<dyn Any + Send>);
pub type Answering<'a> = BoxFuture<'a, Result<Answer>>;

impl Answer {
    pub fn take<T: 'static>(self) -> T {
        *self.0.downcast().expect("it is this job's answer")
    }
}

impl AnyJob {
    pub fn new<T: Send + 'static>(job: impl Job<T>) -> Self {
        Self(Box::new(|db| Box::pin(async { Ok(Answer(Box::new(job(db).await?))) })))
    }

    pub async fn run(self, db: Db) -> Result<Answer> {
        self.0(db).await
    }
}

/// Has `run` do the job.
pub fn untyped<'a, T: Send + 'static>(
    job: impl Job<T>,
    run: impl FnOnce(AnyJob) -> Answering<'a>,
) -> impl Future<Output = Result<T>> + Send {
    run(AnyJob::new(job)).map_ok(Answer::take)
}
