/**
 * The indexes of the GPUs that ROCR_VISIBLE_DEVICES leaves, as `RvdFilter` in ROCr's amd_filter_device.cpp reads it.
 * An entry is an index or the start of a UUID, and the list ends at the first that is wrong or repeated.
 */
export function visibleAmong(uniqueIds: string[], setting: string | undefined): number[] {
  const all = [...uniqueIds.keys()]
  if (setting === undefined) return all
  const uuids = uniqueIds.map((id) =>
    Number(id) ? `GPU-${BigInt(id).toString(16).padStart(16, '0').toUpperCase()}` : '',
  )
  const visible: number[] = []
  for (const entry of setting.split(',').map((each) => each.trim().toUpperCase())) {
    const isMeant = (index: number): boolean =>
      entry.startsWith('G')
        ? entry.length > 4 && Boolean(uuids[index]?.startsWith(entry))
        : entry !== '' && Number(entry) === index
    const [index, ...others] = all.filter(isMeant)
    if (index === undefined || others.length > 0 || visible.includes(index)) break
    visible.push(index)
  }
  return visible
}
