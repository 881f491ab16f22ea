#include "analysis/binaries/images.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "analysis/binaries/words.h"
#include "base/support/files.h"
#include "base/support/program.h"

enum { PROGRAM_SECONDS_MOST = 900 };

static const struct form {
    const char *list, *extract; /* cuobjdump's options */
    const char *line;           /* how a line of its list starts */
    const char *start;          /* what only the start of an image has */
    bool is_ptx;
} forms[] = {
    {"-lptx", "-xptx", "PTX file ", "\n.version ", true},
    {"-lelf", "-xelf", "ELF file ", "\177ELF\2\1\1", false},
};

struct binary {
    struct inventory *inventory;
    const char *path;
    char folder[PATH_MAX]; /* in which the programs run, and the binary is "input" */
    struct error *error;
};

/*
 * With line information an image is named after its source file, so several can have one name, and each would
 * overwrite the last. Such names are made links to a pipe, from which the images come one after the other.
 */
struct listing {
    struct names names;
    size_t *uses; /* by name */
    size_t *order;
    size_t count;
    struct text piped;
    size_t piped_at;
};

struct path {
    char text[PATH_MAX];
};

static struct path in_folder(const struct binary *binary, const char *name)
{
    struct path path;

    FORMAT_STRING(path.text, "%s/%s", binary->folder, name);
    return path;
}

static int cannot_unpack(const struct binary *binary)
{
    return error_from_errno(binary->error, "cannot unpack %s in %s", binary->path, binary->folder);
}

/* While the folder exists they wait, so that it is removed. */
static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};

static bool is_told_to_stop(void)
{
    sigset_t pending;
    struct sigaction action;

    sigpending(&pending);
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        if (sigismember(&pending, stop_signals[i]) && sigaction(stop_signals[i], NULL, &action) == 0 &&
            action.sa_handler != SIG_IGN)
            return true;
    return false;
}

static pid_t start(const struct binary *binary, const char *const *words)
{
    return program_start(&(struct program){words, binary->folder, "output", "log", PROGRAM_SECONDS_MOST});
}

/*
 * The toolkit's programs say nothing of a write that failed, and leave the disk full. False, with errno set, if it is.
 * The margin is for file systems that give back what they had reserved for a file when it is closed.
 */
static bool has_room(const struct binary *binary)
{
    struct path path = in_folder(binary, "room");
    int file = open(path.text, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);

    if (file < 0)
        return false;

    int failure = posix_fallocate(file, 0, 256 * KIB);

    close(file);
    unlink(path.text);
    errno = failure;
    return !failure;
}

/* To find no device code is no failure. */
static int finish(const struct binary *binary, const char *program, pid_t child)
{
    if (child < 0)
        return error_from_errno(binary->error, "cannot start %s", program);

    int status = program_wait(child), result = 0;
    struct text log = {0};

    file_read(in_folder(binary, "log").text, 64 * KIB, &log);

    const char *said = text_string(&log), *cause = strstr(said, "fatal");

    said = cause ? cause + strspn(cause + strlen("fatal"), " :") + strlen("fatal") : said;
    if (is_told_to_stop())
        result = error_set(binary->error, "interrupted");
    else if (!has_room(binary))
        result =
            error_from_errno(binary->error, "%s: the output of %s may be cut short; give TMPDIR more room than %s has",
                             binary->path, program, binary->folder);
    else if (WIFSIGNALED(status))
        result = error_set(binary->error, "%s: %s %s", binary->path, program,
                           WTERMSIG(status) == SIGALRM ? "took over the limit of 15 minutes" : "crashed or was killed");
    else if (WEXITSTATUS(status) == PROGRAM_NOT_FOUND && !*said)
        result = error_set(
            binary->error,
            "%s needs %s, which is not on PATH. It is in the CUDA toolkit's bin folder, and in the package cuda-%s",
            binary->path, program, program);
    else if (cause || (status && !strstr(said, "does not contain device code")))
        result = error_set(binary->error, "%s: %s cannot read it: %.*s", binary->path, program,
                           (int)strcspn(said, "\n"), said);
    text_free(&log);
    return result;
}

static int list_images(const struct binary *binary, const struct form *form, struct listing *listing)
{
    if (finish(binary, "cuobjdump", start(binary, (const char *[]){"cuobjdump", form->list, "input", NULL})) != 0)
        return -1;

    struct text output = {0};
    int status = file_read(in_folder(binary, "output").text, SIZE_MAX, &output) ? 0 : cannot_unpack(binary);

    for (char *cursor = output.data, *line; status == 0 && cursor && *(line = next_word(&cursor, "\n"));) {
        const char *colon = strstr(line, ": ");

        if (!starts_with(line, form->line) || !colon)
            continue;

        size_t number =
            MAKE_ROOM(listing->uses, listing->names.count) ? names_add(&listing->names, colon + 2) : NO_NAME;

        if (number == NO_NAME || !MAKE_ROOM(listing->order, listing->count)) {
            status = error_no_memory(binary->error);
        } else if (strchr(colon, '/')) {
            status = error_set(binary->error, "%s has an image whose name is a path", binary->path);
        } else {
            listing->uses[number]++;
            listing->order[listing->count++] = number;
        }
    }
    text_free(&output);
    return status;
}

struct architecture {
    char name[32];
};

/* From NAME.sm_90a.cubin. Older cubins have it nowhere else in plain words. */
static struct architecture architecture_of(const char *image)
{
    struct architecture architecture = {""};

    for (const char *at = image; (at = strstr(at, ".sm_")); at++)
        FORMAT_STRING(architecture.name, "%.*s", (int)strcspn(at + 1, "."), at + 1);
    return architecture;
}

static bool is_wanted(const struct binary *binary, const char *image)
{
    return inventory_wants(binary->inventory, architecture_of(image).name);
}

static int extract_images(const struct binary *binary, const struct form *form, struct listing *listing)
{
    int ends[2], status = 0;
    char end[32];

    if (pipe(ends) != 0)
        return cannot_unpack(binary);
    FORMAT_STRING(end, "/dev/fd/%d", ends[1]);
    for (size_t i = 0; status == 0 && i < listing->names.count; i++) {
        const char *name = listing->names.strings[i];
        const char *target = !is_wanted(binary, name) ? "/dev/null" : listing->uses[i] > 1 ? end : NULL;

        if (target && symlink(target, in_folder(binary, name).text) != 0)
            status = cannot_unpack(binary);
    }

    pid_t child = status == 0 ? start(binary, (const char *[]){"cuobjdump", form->extract, "all", "input", NULL}) : -1;
    char block[4096];

    close(ends[1]);
    for (ssize_t length; listing->piped.length <= CODE_FILE_MOST && (length = read(ends[0], block, sizeof block)) > 0;)
        text_append_bytes(&listing->piped, block, (size_t)length);
    close(ends[0]);
    if (status == 0)
        status = finish(binary, "cuobjdump", child);
    return listing->piped.failed ? error_no_memory(binary->error) : status;
}

/* Where the first image from that place on starts, or the end. */
static size_t next_start(const struct text *piped, const struct form *form, size_t from)
{
    const char *found = from < piped->length
                            ? memmem(piped->data + from, piped->length - from, form->start, strlen(form->start))
                            : NULL;

    return found ? (size_t)(found - piped->data) : piped->length;
}

static int cannot_part(const struct binary *binary)
{
    return error_set(binary->error,
                     "%s has code from source files of one name that cannot be told apart; give their objects",
                     binary->path);
}

/* Makes the next of the piped images the file of that name. */
static int unpipe(const struct binary *binary, const struct form *form, struct listing *listing, const char *name)
{
    size_t first = next_start(&listing->piped, form, listing->piped_at);
    struct path path = in_folder(binary, name);

    if (first == listing->piped.length)
        return cannot_part(binary);
    listing->piped_at = next_start(&listing->piped, form, first + 1);
    unlink(path.text);

    FILE *file = fopen(path.text, "we");
    bool whole = file && fwrite(listing->piped.data + first, listing->piped_at - first, 1, file) == 1;

    return file && fclose(file) == 0 && whole ? 0 : cannot_unpack(binary);
}

/* `output` is the image itself if it is PTX, for which there is no cubin. */
static int read_text(const struct binary *binary, const char *image, const char *output, const struct cubin *cubin)
{
    FILE *file = fopen(in_folder(binary, output).text, "re");

    if (!file)
        return cannot_unpack(binary);

    int status = module_read(binary->inventory, file, cubin, binary->path, architecture_of(image).name, binary->error);

    fclose(file);
    return status;
}

/* Empty if the file is, or cannot be read. */
static struct span map_file(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;

    if (file < 0)
        return (struct span){0};

    void *bytes =
        fstat(file, &status) == 0 ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;

    close(file);
    return bytes == MAP_FAILED ? (struct span){0} : (struct span){bytes, (size_t)status.st_size};
}

static int read_cubin(const struct binary *binary, const char *name)
{
    struct span file = map_file(in_folder(binary, name).text);
    struct cubin cubin = {0};
    char path[PATH_MAX];
    int status;

    FORMAT_STRING(path, "./%s", name);
    if (!cubin_read(&cubin, file))
        status = error_set(binary->error, "%s: %s, as cuobjdump wrote it, is cut short or damaged", binary->path, name);
    else if (cubin.failed)
        status = error_no_memory(binary->error);
    else
        status =
            finish(binary, "nvdisasm",
                   start(binary, (const char *[]){"nvdisasm", "--print-code", "--print-line-info-inline", path, NULL}));
    if (status == 0)
        status = read_text(binary, name, "output", &cubin);
    cubin_free(&cubin);
    if (file.size)
        munmap((void *)file.bytes, file.size);
    return status;
}

static int read_form(const struct binary *binary, const struct form *form)
{
    struct listing listing = {0};
    int status = list_images(binary, form, &listing);

    if (status == 0 && listing.count)
        status = extract_images(binary, form, &listing);
    for (size_t i = 0; status == 0 && i < listing.count; i++) {
        const char *name = listing.names.strings[listing.order[i]];

        if (!is_wanted(binary, name))
            continue;
        if (listing.uses[listing.order[i]] > 1)
            status = unpipe(binary, form, &listing, name);
        if (status == 0)
            status = form->is_ptx ? read_text(binary, name, name, NULL) : read_cubin(binary, name);
    }
    if (status == 0 && listing.piped_at != listing.piped.length)
        status = cannot_part(binary);
    names_free(&listing.names);
    free(listing.uses);
    free(listing.order);
    text_free(&listing.piped);
    return status;
}

int images_read(struct inventory *inventory, const char *path, struct error *error)
{
    struct binary binary = {inventory, path, .error = error};
    char whole_path[PATH_MAX];
    sigset_t held, before;

    if (!realpath(path, whole_path))
        return error_from_errno(error, "cannot read %s", path);
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        sigaddset(&held, stop_signals[i]);
    sigprocmask(SIG_BLOCK, &held, &before);

    int status = scratch_make(binary.folder, "hints", error);

    if (status == 0) {
        status = symlink(whole_path, in_folder(&binary, "input").text) == 0 ? 0 : cannot_unpack(&binary);
        for (size_t i = 0; status == 0 && i < COUNT_OF(forms); i++)
            status = read_form(&binary, &forms[i]);
        scratch_remove(binary.folder);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    return status;
}
