#include "blocks.h"

#include <fcntl.h>
#include <search.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "shared.h"

#define HOST_BYTES (256 * GIB)

static size_t bytes_taken[PLACES];
/* No lock guards them: the program allocates only while it has one thread. */
static void *blocks, *reservations;

size_t bytes_in(int place)
{
    return place == HOST ? HOST_BYTES : (size_t)(described[place].memory_gib * GIB);
}

size_t bytes_free(int place)
{
    size_t taken = bytes_taken[place] + (place == HOST ? 0 : (size_t)(described[place].taken_gib * GIB));

    if (place != HOST && contexts[place].retained)
        taken += (size_t)(described[place].context_mib * MIB);
    return taken < bytes_in(place) ? bytes_in(place) - taken : 0;
}

static size_t in_granules(size_t bytes)
{
    return (bytes + GRANULE_BYTES - 1) / GRANULE_BYTES * GRANULE_BYTES;
}

bool storage_take(struct storage *storage, size_t bytes, int place)
{
    if (bytes > bytes_free(place))
        return false;
    *storage = (struct storage){atomic_fetch_add(&shared->file_used, in_granules(bytes)), bytes, place, false};
    bytes_taken[place] += bytes;
    return true;
}

void storage_give_back(const struct storage *storage)
{
    if (storage->borrowed || !storage->bytes)
        return;
    bytes_taken[storage->place] -= storage->bytes;
    fallocate(shared_file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)storage->offset,
              (off_t)in_granules(storage->bytes));
}

/* Blocks that overlap count as equal. */
static int by_address(const void *left, const void *right)
{
    const struct block *a = left, *b = right;
    uintptr_t a_start = (uintptr_t)a->address, b_start = (uintptr_t)b->address;

    return a_start < b_start ? -(b_start - a_start >= a->bytes) : a_start - b_start >= b->bytes;
}

static void **tree_of(const struct block *block)
{
    return block->type == BLOCK_RESERVED ? &reservations : &blocks;
}

static void *map_storage(const struct block *block, void *at, int protection)
{
    return mmap(at, block->bytes, protection, MAP_SHARED | (at ? MAP_FIXED : 0), shared_file,
                (off_t)block->storage.offset);
}

static bool map_block(struct block *block)
{
    const int any_access = PROT_READ | PROT_WRITE;

    if (!block->address) {
        block->span = mmap(NULL, block->bytes + GRANULE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        block->address = (char *)in_granules((uintptr_t)block->span);
    }
    if (block->span == MAP_FAILED || !block->storage.bytes)
        return block->span != MAP_FAILED;
    if (block->type != BLOCK_DEVICE &&
        map_storage(block, block->address, block->handle ? PROT_NONE : any_access) == MAP_FAILED)
        return false;
    block->view = block->type == BLOCK_PINNED && !block->handle ? block->address : map_storage(block, NULL, any_access);
    return block->view != MAP_FAILED;
}

struct block *block_add(struct block block)
{
    static unsigned long long last_id;
    struct block *added = map_block(&block) ? malloc(sizeof *added) : NULL;

    if (added) {
        *added = block;
        added->id = ++last_id;
        tsearch(added, tree_of(added), by_address);
    }
    return added;
}

void block_remove(struct block *block)
{
    tdelete(block, tree_of(block), by_address);
    if (block->view && block->view != block->address)
        munmap(block->view, block->bytes);
    if (block->span)
        munmap(block->span, block->bytes + GRANULE_BYTES);
    else if (block->handle)
        mprotect(block->address, block->bytes, PROT_NONE);
    free(block->managed);
    free(block);
}

static struct block *find(void *const *tree, const void *address)
{
    struct block key; /* not cleared, because the program asks millions of times */

    key.address = (char *)address;
    key.bytes = 1;
    struct block **found = tfind(&key, tree, by_address);
    return found ? *found : NULL;
}

struct block *block_at(const void *address)
{
    return find(&blocks, address);
}

struct block *reservation_at(const void *address)
{
    return find(&reservations, address);
}

bool block_holds(const struct block *block, const void *address, size_t bytes)
{
    return block && bytes <= block->bytes - (size_t)((const char *)address - block->address);
}

int block_place(const struct block *block)
{
    return !block || block->type == BLOCK_PINNED ? HOST : block->gpu;
}

bool block_is_open_to(const struct block *block, int gpu)
{
    if (block->handle)
        return block->open_to[gpu];
    if (block->pool && block->type != BLOCK_MANAGED)
        return block->pool->open_to[gpu];
    return block->type != BLOCK_DEVICE || block->gpu == gpu || contexts[gpu].reaches_peer[block->gpu];
}
