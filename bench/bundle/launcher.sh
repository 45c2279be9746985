#!/bin/sh
# Runs Halftwist from the bundle: `./halftwist validate`, `./halftwist bench`, or any other command.
# It needs only the shell and ldconfig, and changes nothing outside its own process.
self=$(readlink -f "$0" 2>/dev/null) || self=$0
case $self in */*) ;; *) self=./$self ;; esac
lib=$(CDPATH='' cd "${self%/*}/lib" && pwd) || exit 1
known=$(PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null)

# Prints the folder from which the system would load a library, or fails.
folder_of() (
  IFS=:
  for folder in ${LD_LIBRARY_PATH-}; do
    [ -e "$folder/$1" ] && echo "$folder" && exit
  done
  unset IFS
  printf '%s\n' "$known" | {
    while read -r name kind; do
      case "$name $kind" in "$1 "*x86-64*) kind=${kind#*=> } && echo "${kind%/*}" && exit ;; esac
    done
    exit 1
  }
)

# Prints the first of these files that exists, or fails.
first_of() {
  for file; do [ -e "$file" ] && echo "$file" && return; done
  return 1
}

# A server seldom has Vulkan's loader or what a driver links to. Its own copies always come first.
for packed in "$lib"/system/*; do
  folder_of "${packed##*/}" >/dev/null || LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$packed
done
export LD_LIBRARY_PATH

# Containers often get NVIDIA's libraries with the manifests beside them, where no loader looks, or with none.
if driver=$(folder_of libEGL_nvidia.so.0); then
  if [ -z "${VK_DRIVER_FILES-}${VK_ICD_FILENAMES-}" ] &&
    ! first_of /etc/vulkan/icd.d/*nvidia* /usr/share/vulkan/icd.d/*nvidia* >/dev/null; then
    manifest=$(first_of "$driver"/../share/vulkan/icd.d/*nvidia* "$lib/nvidia-vulkan.json")
    export VK_DRIVER_FILES="$manifest" VK_ICD_FILENAMES="$manifest"
  fi
  if [ -z "${__EGL_VENDOR_LIBRARY_FILENAMES-}" ] &&
    ! first_of /etc/glvnd/egl_vendor.d/*nvidia* /usr/share/glvnd/egl_vendor.d/*nvidia* >/dev/null; then
    manifest=$(first_of "$driver"/../share/glvnd/egl_vendor.d/*nvidia* "$lib/nvidia-egl.json")
    export __EGL_VENDOR_LIBRARY_FILENAMES="$manifest"
  fi
elif [ -e /dev/nvidiactl ]; then
  echo "warning: NVIDIA's driver lacks its graphics libraries here, and Vulkan needs them." \
    "Install them, or start the container with NVIDIA_DRIVER_CAPABILITIES=all." >&2
fi

program=cli
case ${1-} in
  bench) program=bench && shift ;;
  serve) echo 'error: found serve; allowed in the bundle: every other command. It holds no page.' >&2 && exit 2 ;;
esac
exec "$lib/node" "$lib/programs/$program.js" "$@"
