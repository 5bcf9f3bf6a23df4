/* What a compiler said, as the user should see it. */
#pragma once

/* What stands for the cache's folder of our headers. */
#define MESSAGES_OWN_HEADERS "<aivsim>"

/* Shortens the text in place. `cache` is the cache's folder. What is said of our headers stays, as
 * it may be the reason, but not their source, nor how they and generated files were included. */
void messages_tidy(char *messages, const char *cache);
