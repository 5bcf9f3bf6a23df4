/* One row of a case file: the problem that it states, and how that becomes a request. */
#pragma once

#include "analysis/cases/case_file.h"
#include "analysis/run/request.h"

/* Its place's `operand` is its position in the cell, which only an operator gives a meaning. */
typedef struct CaseTensor {
    TensorRequest said; /* `absent` for None */
    bool in_list;
} CaseTensor;

typedef struct CaseTensors {
    CaseTensor *items;
    size_t count, capacity;
    int positions; /* a list has one */
    int untyped;   /* so many types are missing, and the others have moved up */
} CaseTensors;

/* An attribute, or the values of an input of that name. */
typedef struct CaseAttribute {
    char *name, *text;
} CaseAttribute;

typedef struct Case {
    const char *name; /* the file's */
    CaseTensors inputs;
    CaseTensors outputs;             /* as far as the file states them, which it may do wrongly */
    ARRAY(CaseAttribute) attributes; /* by name */
    ARRAY(Tolerance) tolerances;     /* of each output; the last serves any further ones */
    char list_length[12];            /* of the last list among the inputs; empty if there is none */
    bool bad_tolerances;             /* they could not be read, so there are none */
} Case;

/* Refuses a row that cannot be read, naming the column. Free the case either way. */
bool case_read(const CaseFile *file, const CsvRow *row, Case *found, AivError *error);

/* "int8 6 diagonal=20", to be freed; NULL without memory. Baselines are matched by it. */
char *case_problem(const Case *found);

/* Sets the problem in a request, which then borrows from the case. */
bool case_apply(const Case *found, Request *request, AivError *error);

/* Whether case_apply() passes over an attribute: TTK keeps settings of its own among them. */
bool case_ignores(const Target *target, const CaseAttribute *attribute);

void case_free(Case *found);
