-- Edits, reads, saves and reloads buffers for the server. Plain LSP can only edit them.
local M = {}

local line_ends = { unix = '\n', dos = '\r\n', mac = '\r' }

---@param uri string
---@return integer?
local function loaded_buffer(uri)
  local buffer = vim.uri_to_bufnr(uri)
  return vim.api.nvim_buf_is_loaded(buffer) and buffer or nil
end

---@param buffer integer
local function reload_if_clean(buffer)
  if vim.api.nvim_buf_is_loaded(buffer) and not vim.bo[buffer].modified then
    -- Without 'autoread', Neovim would ask before reloading, even in Insert mode.
    local autoread = vim.go.autoread
    vim.go.autoread = true
    vim.cmd(('silent! checktime %d'):format(buffer))
    vim.go.autoread = autoread
  end
end

---@param buffer integer
---@return string? stamp A text that changes whenever the buffer's file does.
local function disk_stamp(buffer)
  local stat = vim.uv.fs_stat(vim.api.nvim_buf_get_name(buffer))
  return stat and ('%d %d %d'):format(stat.mtime.sec, stat.mtime.nsec, stat.size)
end

---Records that the buffer has just been read from its file, or written to it.
---@param buffer integer
function M.remember_disk(buffer)
  vim.b[buffer].fixwright_disk_stamp = disk_stamp(buffer)
end

---The names of the files whose buffers the server has edited.
---@type table<string, true?>
local edited = {}

---@param client vim.lsp.Client
---@param edit lsp.WorkspaceEdit
---@return lsp.ApplyWorkspaceEditResult
function M.apply(client, edit)
  for _, change in ipairs(edit.documentChanges or {}) do
    if change.textDocument then
      edited[vim.uri_to_fname(change.textDocument.uri)] = true
    end
  end
  local applied, problem = pcall(vim.lsp.util.apply_workspace_edit, edit, client.offset_encoding)
  return { applied = applied, failureReason = problem }
end

---Polls for ten seconds for the server's deferred write, and reloads the buffer when it comes. The server sees `:edit!`
---as closing the file, and then writes any unsaved fix to disk. By then Neovim has read the old text.
---@param buffer integer A buffer that was just read from disk.
function M.await_deferred_write(buffer)
  local interval_ms, checks_left = 100, 100
  local function check()
    reload_if_clean(buffer)
    checks_left = checks_left - 1
    if checks_left > 0 then
      vim.defer_fn(check, interval_ms)
    end
  end
  local name = vim.api.nvim_buf_get_name(buffer)
  if edited[name] then
    edited[name] = nil
    vim.defer_fn(check, interval_ms)
  end
end

---@param client vim.lsp.Client
function M.reload_clean(client)
  vim.iter(vim.tbl_keys(client.attached_buffers)):each(reload_if_clean)
end

---@param client vim.lsp.Client
---@param uri string
---@return { dirty: boolean, text: string }?
function M.inspect(client, uri)
  local buffer = loaded_buffer(uri)
  if not buffer then
    return nil
  end
  reload_if_clean(buffer)
  if not vim.bo[buffer].modified then
    M.remember_disk(buffer)
  end
  -- Neovim delays `didChange`, but flushes it before any other notification. This notification does nothing else.
  client:notify('$/setTrace', { value = 'off' })
  local options = vim.bo[buffer]
  local line_end = line_ends[options.fileformat]
  local text = table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), line_end)
  return { dirty = options.modified, text = options.endofline and text .. line_end or text }
end

---Saves the buffer exactly as it is, so that the file matches the commit: no formatter runs, and no final newline is
---added.
---@param uri string
---@return boolean saved
function M.save(uri)
  local buffer = loaded_buffer(uri)
  if not buffer then
    return false
  end
  local options = vim.bo[buffer]
  -- Neovim would ask before overwriting a file that has changed, and take the user's next key as the answer.
  if vim.b[buffer].fixwright_disk_stamp ~= disk_stamp(buffer) then
    return not options.modified
  end
  local fixendofline = options.fixendofline
  options.fixendofline = false
  vim.api.nvim_buf_call(buffer, function()
    vim.cmd('silent! noautocmd update')
  end)
  options.fixendofline = fixendofline
  M.remember_disk(buffer)
  return not options.modified
end

return M
