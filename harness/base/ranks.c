/* MPI's default error handler ends the job, so its calls need no checks. */
#include "harness/base/ranks.h"

#include <stdlib.h>

#include "harness/base/text.h"

static struct ranks self = {0, 1, 0, 1};

struct ranks ranks_self(void)
{
    return self;
}

/* How many processes the launcher started: Open MPI's mpirun, MPICH's, or srun. 0 without one. */
static int launched_count(void)
{
    static const char *const variables[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
    const char *wish = getenv("HARNESS_MPI");
    if (wish && text_equal(wish, "0"))
        return 0;
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *text = getenv(variables[i]);
        int64_t count;
        if (text && text_to_integer(text, &count) && count >= 1 && count <= INT32_MAX)
            return (int)count;
    }
    return 0;
}

bool ranks_are_launched(void)
{
    return launched_count() > 0;
}

#ifdef MPI_LIBRARY

#include <dlfcn.h>
#include <mpi.h>
#include <time.h>

#include "harness/base/library.h"

/* clang-format off */
#define MPI_FUNCTIONS(X) \
    X(MPI_Init_thread) X(MPI_Finalize) X(MPI_Abort) \
    X(MPI_Comm_rank) X(MPI_Comm_size) X(MPI_Comm_split_type) X(MPI_Comm_free) \
    X(MPI_Isend) X(MPI_Ibarrier) X(MPI_Test) X(MPI_Iprobe) X(MPI_Get_count) X(MPI_Recv)
/* clang-format on */
#define SYMBOL(name) LIBRARY_SYMBOL(mpi, name)

static struct {
    MPI_FUNCTIONS(LIBRARY_MEMBER)
    MPI_Comm world;
    MPI_Datatype byte;
    MPI_Info no_info;
    bool is_started;
} mpi;

static bool load(struct error *error)
{
    static const char *const names[] = {MPI_LIBRARY, MPI_LIBRARY_DIRECTORY "/" MPI_LIBRARY, NULL};
    const struct library_symbol symbols[] = {
#ifdef OPEN_MPI /* its handles are the addresses of its variables */
        {"ompi_mpi_comm_world", &mpi.world},
        {"ompi_mpi_byte", &mpi.byte},
        {"ompi_mpi_info_null", &mpi.no_info},
#endif
        MPI_FUNCTIONS(SYMBOL)};
#ifndef OPEN_MPI
    mpi.world = MPI_COMM_WORLD;
    mpi.byte = MPI_BYTE;
    mpi.no_info = MPI_INFO_NULL;
#endif
    /* MPI's plug-ins look for its symbols among the global ones. */
    for (const char *const *name = names; *name && !dlopen(*name, RTLD_NOW | RTLD_GLOBAL); name++)
        continue;
    return library_load(names, symbols, COUNT_OF(symbols), error);
}

static bool join(int launched, struct error *error)
{
    if (!load(error))
        return false;
    int thread_level;
    MPI_Comm machine;
    mpi.MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &thread_level);
    mpi.is_started = true;
    mpi.MPI_Comm_rank(mpi.world, &self.rank);
    mpi.MPI_Comm_size(mpi.world, &self.count);
    mpi.MPI_Comm_split_type(mpi.world, MPI_COMM_TYPE_SHARED, self.rank, mpi.no_info, &machine);
    mpi.MPI_Comm_rank(machine, &self.local_rank);
    mpi.MPI_Comm_size(machine, &self.local_count);
    mpi.MPI_Comm_free(&machine);
    return self.count == launched ||
           FAIL(error, ERROR_SYSTEM,
                "%d processes were started, but MPI sees %d; use the mpirun of %s, or srun --mpi=pmix",
                launched, self.count, MPI_LIBRARY);
}

/* MPI's own waits spin, which would take a core from the work being measured. */
static void pause_after(int64_t attempts)
{
    if (attempts > 100)
        nanosleep(&(struct timespec){.tv_nsec = attempts > 2000 ? 1000000 : 20000}, NULL);
}

static void complete(MPI_Request *request)
{
    int is_done = 0;
    for (int64_t attempts = 0; !is_done; pause_after(attempts++))
        mpi.MPI_Test(request, &is_done, MPI_STATUS_IGNORE);
}

void ranks_stop(int exit_status)
{
    if (!mpi.is_started)
        return;
    if (exit_status != 0)
        mpi.MPI_Abort(mpi.world, exit_status);
    MPI_Request request;
    mpi.MPI_Ibarrier(mpi.world, &request);
    complete(&request);
    mpi.MPI_Finalize();
    mpi.is_started = false;
}

static void send_bytes(int to_rank, int tag, const void *data, size_t size_bytes)
{
    MPI_Request request;
    mpi.MPI_Isend(data, (int)size_bytes, mpi.byte, to_rank, tag, mpi.world, &request);
    complete(&request);
}

static bool probe(int from_rank, int tag, struct message *message)
{
    MPI_Status status;
    int is_there = 0, size_bytes = 0;
    for (int pass = 0; pass < 2 && !is_there; pass++) /* the first may only fetch it from the network */
        mpi.MPI_Iprobe(from_rank == RANKS_ANY ? MPI_ANY_SOURCE : from_rank,
                       tag == RANKS_ANY ? MPI_ANY_TAG : tag, mpi.world, &is_there, &status);
    if (!is_there)
        return false;
    mpi.MPI_Get_count(&status, mpi.byte, &size_bytes);
    *message = (struct message){status.MPI_SOURCE, status.MPI_TAG, (size_t)size_bytes, NULL};
    return true;
}

static void await(int from_rank, int tag, struct message *message)
{
    for (int64_t attempts = 0; !probe(from_rank, tag, message); attempts++)
        pause_after(attempts);
}

static void receive_bytes(const struct message *message, void *data)
{
    mpi.MPI_Recv(data, (int)message->size_bytes, mpi.byte, message->rank, message->tag, mpi.world,
                 MPI_STATUS_IGNORE);
}

static bool has_others(struct error *error)
{
    return self.count > 1 || FAIL(error, ERROR_SYSTEM, "there is no other rank");
}

bool ranks_send(int to_rank, int tag, const void *data, size_t size_bytes, struct error *error)
{
    if (!has_others(error))
        return false;
    if (size_bytes > RANKS_MESSAGE_MAX_BYTES)
        return FAIL(error, ERROR_SYSTEM, "a message of %s is too large", text_bytes((double)size_bytes).text);
    send_bytes(to_rank, tag, data, size_bytes);
    return true;
}

bool ranks_receive(int from_rank, int tag, struct message *message, struct error *error)
{
    if (!has_others(error))
        return false;
    await(from_rank, tag, message);
    message->data = allocate(message->size_bytes + 1, 1, error);
    if (message->data)
        receive_bytes(message, message->data);
    return message->data != NULL;
}

bool ranks_receive_into(int from_rank, int tag, void *data, size_t size_bytes, struct error *error)
{
    if (!has_others(error))
        return false;
    struct message message;
    await(from_rank, tag, &message);
    if (message.size_bytes != size_bytes)
        return FAIL(error, ERROR_SYSTEM,
                    "rank %d sent %zu bytes, not %zu; give every rank the same program, options and files",
                    message.rank, message.size_bytes, size_bytes);
    receive_bytes(&message, data);
    return true;
}

bool ranks_has_message(int from_rank, int tag)
{
    struct message message;
    return self.count > 1 && probe(from_rank, tag, &message);
}

#else

static bool left_out(struct error *error)
{
    return FAIL(error, ERROR_SYSTEM,
                "this build has no MPI; install it (Debian: libopenmpi-dev) and run make");
}

static bool join(int launched, struct error *error)
{
    (void)launched;
    return left_out(error);
}

void ranks_stop(int exit_status)
{
    (void)exit_status;
}

bool ranks_send(int to_rank, int tag, const void *data, size_t size_bytes, struct error *error)
{
    (void)to_rank, (void)tag, (void)data, (void)size_bytes;
    return left_out(error);
}

bool ranks_receive(int from_rank, int tag, struct message *message, struct error *error)
{
    (void)from_rank, (void)tag, (void)message;
    return left_out(error);
}

bool ranks_receive_into(int from_rank, int tag, void *data, size_t size_bytes, struct error *error)
{
    (void)from_rank, (void)tag, (void)data, (void)size_bytes;
    return left_out(error);
}

bool ranks_has_message(int from_rank, int tag)
{
    (void)from_rank, (void)tag;
    return false;
}

#endif

bool ranks_start(struct error *error)
{
    int launched = launched_count();
    return launched <= 1 || self.count > 1 || join(launched, error);
}
