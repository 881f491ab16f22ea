/* What the builder of a document and its printers both need to know. */
#ifndef DOCUMENT_LOOK_H
#define DOCUMENT_LOOK_H

/* How words are shown. A look only stresses what the words say, since a terminal has none. */
enum look {
    LOOK_PLAIN,
    LOOK_STRONG,
    LOOK_CODE,   /* a case id or another name to be typed */
    LOOK_QUIET,  /* a remark */
    LOOK_BELOW,  /* a remark on a line of its own, or in brackets where a cell has only one line */
    LOOK_MARKED, /* highlighted */
    /* The tones, for a word or two on a colour. */
    TONE_NEUTRAL,
    TONE_PASS,
    TONE_KNOWN,
    TONE_DOUBT,
    TONE_FAIL,
};

enum { DOC_COLUMNS_MOST = 40 };

#endif
