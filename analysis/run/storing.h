/* Runs a batch whose results go to the database. A commit waits for the disk for longer than a
 * small run takes, so results are gathered and stored together, a few times a second. A kill loses
 * only the latest, and other processes can write in between. */
#pragma once

#include "analysis/run/pool.h"

/* As pool_run(), but `finish` is called inside a transaction, and never for a failure of the host,
 * which stops the batch. What finished before that, or before an interruption, is kept. */
bool pool_run_storing(const Batch *batch, Store *store, AivError *error);
