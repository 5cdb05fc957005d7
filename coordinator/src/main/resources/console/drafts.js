// The editor's unsaved drafts, in local storage under the query string of the editor's URL.

const PREFIX = "tieout.draft:";

/** Runs `operation` on the local storage. Returns `fallback` if that is disabled or full. */
function useStorage(operation, fallback) {
  try {
    return operation(localStorage);
  } catch {
    return fallback;
  }
}

export function loadDraft(query) {
  return useStorage(storage => JSON.parse(storage.getItem(PREFIX + query)), null);
}

/** Returns false if the draft could not be stored. */
export function saveDraft(query, title, values) {
  return useStorage(storage => {
    storage.setItem(PREFIX + query, JSON.stringify({ query, title, values }));
    return true;
  }, false);
}

export function deleteDraft(query) {
  useStorage(storage => storage.removeItem(PREFIX + query));
}

export function listDrafts() {
  const keys = useStorage(storage => Object.keys(storage), []);
  return keys.filter(key => key.startsWith(PREFIX)).sort().flatMap(key => loadDraft(key.slice(PREFIX.length)) ?? []);
}

export function clearDrafts() {
  listDrafts().forEach(draft => deleteDraft(draft.query));
}
