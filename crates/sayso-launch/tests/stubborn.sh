#!/bin/sh
# A browser that answers every question of the tests, and ignores the closing of its pipes.
reply='{"id":1,"result":{"result":{"value":2}}}'
printf '%s\0' "$reply" "$reply" "$reply" >&4
sleep 300 &
wait
