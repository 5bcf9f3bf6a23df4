/* Ctrl-C, SIGTERM and SIGHUP. */
#pragma once

#include <aivsim/types.h>

/* Ctrl-C ends the program at once, unless this has been called: then the first one only makes
 * terminal_monitor stop the work, so that the command can keep what is done and return false. */
void interrupt_defer(void);
bool interrupt_pending(void);
/* False, with the error set, if one is pending. */
bool interrupt_check(AivError *error);

/* For main(): takes over the signals, and at the end, if one was deferred, dies of it. */
void interrupt_install(void);
void interrupt_deliver(void);
