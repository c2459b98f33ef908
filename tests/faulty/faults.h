/* The values of the parameter "fault" of the variant "faulty". */
#pragma once

#define FAULT_NONE 0
#define FAULT_VALUE 1     /* one wrong number: channel 5, baseline 4 */
#define FAULT_UNWRITTEN 2 /* the last number, which should be 0, is never written */
#define FAULT_OVERRUN 3
#define FAULT_UNDERRUN 4
#define FAULT_INPUT 5 /* it changes its input */
#define FAULT_BUILD 6
#define FAULT_WILD 7   /* it writes to an address that nothing has */
#define FAULT_REPEAT 8 /* it is right only the first time */
#define FAULT_ABORT 9  /* its host code aborts */
#define FAULT_HANG 10  /* its host code never returns */
#define FAULT_GATE 11  /* its host code waits while a file named "gate" exists */
