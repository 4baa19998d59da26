// The store of tables in the browser's IndexedDB.

/**
 * Return the result of a request to the store.
 * @template Result
 * @param {IDBRequest<Result>} request
 * @returns {Promise<Result>}
 */
export function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = reject;
  });
}

/**
 * Do some work on the store in one transaction. Return its result, or null where the browser forbids storage.
 * @template Result
 * @param {(store: IDBObjectStore) => Result | Promise<Result>} work
 * @returns {Promise<Result | null>}
 */
export async function inStore(work) {
  try {
    const opening = indexedDB.open("lvqdash");
    opening.onupgradeneeded = () => opening.result.createObjectStore("tables", { keyPath: "id" });
    const database = await resultOf(opening);
    const transaction = database.transaction("tables", "readwrite");
    const committed = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = reject;
    });
    const [result] = await Promise.all([work(transaction.objectStore("tables")), committed]);
    database.close();
    return result;
  } catch {
    return null;
  }
}
