#include "base/table/recorder.h"

static bool is_open(const struct recorder *recorder, size_t format)
{
    return recorder->outputs[format].path != NULL;
}

void recorder_begin(struct recorder *recorder, struct heading heading)
{
    recorder->heading = heading;
    recorder->rows = 0;
    for (size_t i = 0; i < WRITER_COUNT; i++) {
        if (!is_open(recorder, i) || recorder->writings[i].heading)
            continue;
        recorder->writings[i].heading = &recorder->heading;
        if (writers[i]->begin)
            writers[i]->begin(&recorder->writings[i]);
    }
}

void recorder_add(struct recorder *recorder, const struct row *row, const char *accepted)
{
    struct row stamped = *row;

    stamped.origin = recorder->heading.origin;
    for (size_t i = 0; i < WRITER_COUNT; i++)
        if (is_open(recorder, i) && writers[i]->row)
            writers[i]->row(&recorder->writings[i], &stamped, accepted);
    if (recorder->listen)
        recorder->listen(recorder->listener, &stamped);
    recorder->rows++;
}

/* What could not be written is dropped, so that it does not follow later. */
static int flush(struct recorder *recorder, size_t format, struct error *error)
{
    struct text *piece = &recorder->writings[format].piece;
    int status = piece->length || piece->failed ? output_write(&recorder->outputs[format], piece, error) : 0;

    text_clear(piece);
    return status;
}

int recorder_commit(struct recorder *recorder, const char *timings, struct error *error)
{
    int status = 0;

    for (size_t i = 0; i < WRITER_COUNT; i++) {
        if (is_open(recorder, i) && writers[i]->end_case)
            writers[i]->end_case(&recorder->writings[i], timings);
        status |= flush(recorder, i, error);
    }
    return status;
}

void recorder_leave_unfinished(struct recorder *recorder, enum earlier_fate fate)
{
    for (size_t i = 0; i < WRITER_COUNT; i++)
        recorder->outputs[i].earlier_fate = fate;
}

int recorder_end_run(struct recorder *recorder, bool complete, struct error *error)
{
    struct row last = fact_complete(recorder->rows + 1);
    int status = 0;

    if (complete)
        recorder_add(recorder, &last, NULL);
    else
        recorder_leave_unfinished(recorder, EARLIER_KEPT);
    for (size_t i = 0; i < WRITER_COUNT; i++) {
        if (is_open(recorder, i) && writers[i]->end_run)
            writers[i]->end_run(&recorder->writings[i], complete);
        status |= flush(recorder, i, error);
    }
    return status;
}

int recorder_close(struct recorder *recorder, size_t format, struct error *error)
{
    struct writing *writing = &recorder->writings[format];

    if (writing->heading && writers[format]->end)
        writers[format]->end(writing);

    int status = flush(recorder, format, error);

    status |= output_close(&recorder->outputs[format], error);
    text_free(&writing->piece);
    *writing = (struct writing){0};
    return status;
}
