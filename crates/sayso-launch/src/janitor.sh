# Cleans up after a browser when sayso cannot. $1 is the scratch folder. Standard input
# gives the browser's process group, and ends when sayso does, however that happens.
trap '' HUP INT QUIT TERM
read -r group
read -r _
[ -z "$group" ] || kill -s KILL -- "-$group"
# A dying process may finish one last write.
rm -rf -- "$1" || { sleep 1; rm -rf -- "$1"; }
