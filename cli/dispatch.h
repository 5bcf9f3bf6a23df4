/* From the command line to a command, and from how it ends to an exit status. */
#pragma once

int dispatch(int argc, char **argv);
