/* flock as NFS has it, for a program that is linked with --wrap=flock. With NO_LOCK_SERVER set, it has no locks at all.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)
int __real_flock(int descriptor, int operation);
int __wrap_flock(int descriptor, int operation);

int __wrap_flock(int descriptor, int operation)
{
    if (getenv("NO_LOCK_SERVER"))
        errno = ENOLCK;
    else if ((operation & LOCK_EX) && (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY)
        errno = EBADF;
    else
        return __real_flock(descriptor, operation);
    return -1;
}
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)
