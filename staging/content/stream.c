#include "staging/content/content.h"

gssize stream_read(Stream *stream, char *bytes, size_t size, GError **error)
{
    size_t filled = 0;
    for (gssize count = 1; count > 0 && filled < size; filled += (size_t)count)
        if ((count = stream->read(stream, bytes + filled, size - filled, error)) < 0 || !interrupt_check(error))
            return -1;
    return (gssize)filled;
}
