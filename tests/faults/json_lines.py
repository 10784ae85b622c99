"""For Schemathesis: a stream of one message is plain JSON."""

import schemathesis

schemathesis.serializer.alias("application/x-ndjson", "application/json")
